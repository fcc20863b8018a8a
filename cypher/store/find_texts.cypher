// The episodes, claims and held facts of $space whose text may have one of the folded $clues, each as its id and
// its text: the $episode_fields or the $claim_fields joined by line breaks, or the reason for the hold.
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
FILTER any(clue IN $clues WHERE lower CONTAINS clue) OR NOT text =~ '[\\x00-\\x7f&&[^\\\\%&]]*+'
RETURN kind, collect([id, text]) AS found
