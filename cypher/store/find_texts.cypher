// The episodes and claims of $space that the Lucene $query finds, and its held facts, each as its id and its text:
// the $episode_fields or the $claim_fields joined by line breaks, or the reason for the hold.
// Without $claim_fields only episodes are returned.
CYPHER 25
CALL () {
  CALL db.index.fulltext.queryNodes('graphmem_any_text', $query) YIELD node
  FILTER node.space = $space AND (node:Episode OR $claim_fields <> [])
  LET fields = CASE WHEN node:Episode THEN $episode_fields ELSE $claim_fields END
  RETURN CASE WHEN node:Episode THEN 'episode' ELSE 'claim' END AS kind, node.id AS id,
         [name IN fields | node[name]] AS values
  UNION ALL
  FILTER $claim_fields <> []
  CALL db.index.fulltext.queryRelationships('graphmem_hold_text', 'hold:/.+/') YIELD relationship AS f
  FILTER f.space = $space
  RETURN 'fact' AS kind, f.id AS id, [f.hold] AS values
}
// A field is a text, a list of them, or null.
LET parts = reduce(parts = [], value IN values | coalesce(parts + value, parts))
RETURN kind, collect([id, reduce(text = '', part IN parts | text + '\n' + part)]) AS found
