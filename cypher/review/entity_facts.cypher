// The ids of $limit facts of $space that name one of the $entities on either side, the latest recorded first, from the
// time $at and the id $id on. Each is found by its first claim, and the indexes give those in order, so a name with very
// many facts costs no more than one with few.
CYPHER 25
UNWIND $entities AS entity
CALL (entity) {
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, subject_id, recorded_at, fact)
  WHERE c.space = $space AND c.subject_id = entity AND c.recorded_at <= $at AND c.fact IS NOT NULL
    AND (c.recorded_at < $at OR c.fact <= $id)
  WITH c ORDER BY c.space DESC, c.subject_id DESC, c.recorded_at DESC, c.fact DESC
  CALL (c) {
    MATCH ()-[f:FACT {space: $space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id)
    RETURN f.recorded_at AS at LIMIT 1
  }
  FILTER at = c.recorded_at
  RETURN DISTINCT at, c.fact AS id LIMIT $limit
  UNION
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, object_id, recorded_at, fact)
  WHERE c.space = $space AND c.object_id = entity AND c.recorded_at <= $at AND c.fact IS NOT NULL
    AND (c.recorded_at < $at OR c.fact <= $id)
  WITH c ORDER BY c.space DESC, c.object_id DESC, c.recorded_at DESC, c.fact DESC
  CALL (c) {
    MATCH ()-[f:FACT {space: $space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id)
    RETURN f.recorded_at AS at LIMIT 1
  }
  FILTER at = c.recorded_at
  RETURN DISTINCT at, c.fact AS id LIMIT $limit
}
WITH DISTINCT at, id ORDER BY at DESC, id DESC LIMIT $limit
RETURN id
