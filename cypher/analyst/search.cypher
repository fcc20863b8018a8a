// Search by words
// Facts and episodes that have any of the words, in any form ("moving" finds "moved"), best match first. Ended,
// retracted and archived ones are included. It does not search by meaning, and does not count as a use.
//   $namespace
//   $words: what to look for
//   $limit = 50: the most memories to return
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
// In quotes, a word is never Lucene's syntax. Lucene takes at most 1,024 clauses.
LET words = [word IN split(toString($words), [' ', '\n', '\t', '"', '\\']) WHERE word <> ''][..200]
FILTER size(words) > 0
LET lucene = '+space:' + n.space + '^0 +text:(' + reduce(text = '', word IN words | text + '"' + word + '" ') + ')'
CALL (lucene) {
  CALL db.index.fulltext.queryRelationships('graphmem_fact_text', lucene, {limit: toInteger($limit)})
  YIELD relationship, score
  RETURN relationship AS m, 'fact' AS kind, score
  UNION ALL
  CALL db.index.fulltext.queryNodes('graphmem_episode_text', lucene, {limit: toInteger($limit)})
  YIELD node, score
  RETURN node AS m, 'episode' AS kind, score
}
// The index drops words such as "the". With none left, everything matches and scores 0.
FILTER score > 0 AND m.space = n.space
ORDER BY score DESC, m.id LIMIT toInteger($limit)
RETURN kind, m.text AS text, round(score, 3) AS score, m.speaker AS speaker, coalesce(m.at, m.confirmed_at) AS said_at,
       m.id AS id, m.scope AS scope, m.valid_from AS valid_from, nullIf(m.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN m.retracted THEN 'retracted' WHEN m.valid_to <= now THEN 'ended' WHEN m.position > now THEN 'future'
            WHEN m.withdrawn_at IS NOT NULL THEN 'withdrawn' WHEN m.archived THEN 'archived' ELSE 'current' END AS status,
       m.archived AS archived
