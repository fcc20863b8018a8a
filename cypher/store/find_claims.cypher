// The claims of $space that have one of the $ids, or are on one of the $slots, $pairs or $entities,
// or are stated by one of the $episodes.
CYPHER 25
CALL () {
  UNWIND $ids AS id
  MATCH (c:Claim {space: $space, id: id}) USING INDEX SEEK c:Claim(space, id)
  RETURN c
  UNION
  UNWIND $slots AS id
  MATCH (c:Claim)-[:ON]->(s:Slot {space: $space, id: id}) USING INDEX SEEK s:Slot(space, id)
  RETURN c
  UNION
  UNWIND $pairs AS pair
  MATCH (c:Claim {space: $space, pair: pair}) USING INDEX SEEK c:Claim(space, pair, valid_from)
  WHERE c.valid_from IS NOT NULL
  RETURN c
  UNION
  UNWIND $entities AS id
  MATCH (c:Claim {space: $space, subject_id: id}) USING INDEX SEEK c:Claim(space, subject_id)
  RETURN c
  UNION
  UNWIND $entities AS id
  MATCH (c:Claim {space: $space, object_id: id}) USING INDEX SEEK c:Claim(space, object_id)
  RETURN c
  UNION
  UNWIND $episodes AS id
  MATCH (e:Episode {space: $space, id: id})-[:STATES]->(c:Claim) USING INDEX SEEK e:Episode(space, id)
  RETURN c
}
// The driver reads a time much faster as a string.
RETURN collect(c {.*, valid_from: toString(c.valid_from), said_at: toString(c.said_at),
                  recorded_at: toString(c.recorded_at)}) AS claims
