// Mark two kinds of episode in $space as format 3 does. One that replaced an earlier text is `edited`. One whose
// caller gave its facts is read by $told: format 1 shows that only by a claim with no span and the $confidence.
CYPHER 25
CALL () {
  MATCH (earlier:Episode) USING INDEX SEEK earlier:Episode(space, id)
  WHERE earlier.space = $space AND earlier.id IS NOT NULL AND earlier.replaced_by IS NOT NULL
  WITH earlier ORDER BY earlier.seq
  WITH earlier.replaced_by AS id, collect(earlier) AS versions
  OPTIONAL MATCH (current:Episode {space: $space, id: id}) USING INDEX SEEK current:Episode(space, id)
  UNWIND tail(versions) + [current] AS later
  SET later.edited = true
}
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
WHERE e.space = $space AND e.id IS NOT NULL AND e.read_by IS NULL
  AND EXISTS { MATCH (e)-[:STATES]->(c:Claim) WHERE c.span IS NULL AND c.confidence = $confidence }
SET e.read_by = $told
