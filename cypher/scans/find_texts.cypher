// In place of store/find_texts, with its parameters and its rows. It reads every record of $space, and returns
// those whose text may have all the folded words of one of the $clues.
// Only the client can fold a text with an escape or a character beyond ASCII, so all of those are returned.
// Without $claim_fields only episodes are read. A FILTER would not do for that: Neo4j applies it after the seek.
CYPHER 25
LET spaces = CASE WHEN $claim_fields = [] THEN [] ELSE [$space] END
CALL (spaces) {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
  WHERE e.space = $space AND e.id IS NOT NULL
  RETURN 'episode' AS kind, e.id AS id, [name IN $episode_fields | e[name]] AS values
  UNION ALL
  UNWIND spaces AS space
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
  WHERE c.space = space AND c.id IS NOT NULL
  RETURN 'claim' AS kind, c.id AS id, [name IN $claim_fields | c[name]] AS values
  UNION ALL
  UNWIND spaces AS space
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
  WHERE f.space = space AND f.id IS NOT NULL AND f.hold IS NOT NULL
  RETURN 'fact' AS kind, f.id AS id, [f.hold] AS values
}
// A field is a text, a list of them, or null.
LET parts = reduce(parts = [], value IN values | coalesce(parts + value, parts))
LET text = reduce(text = '', part IN parts | text + '\n' + part)
LET lower = toLower(text)
FILTER any(clue IN $clues WHERE all(word IN clue WHERE lower CONTAINS word))
  OR NOT text =~ '[\\x00-\\x7f&&[^\\\\%&]]*+'
RETURN kind, collect([id, text]) AS found
