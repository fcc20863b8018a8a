// For each entity in $ids, the id of the earliest claim that names it, apart from those in $changed.
CYPHER 25
UNWIND $ids AS entity
CALL (entity) {
  CALL (entity) {
    MATCH (c:Claim {space: $space, subject_id: entity}) USING INDEX SEEK c:Claim(space, subject_id)
    RETURN c
    UNION ALL
    MATCH (c:Claim {space: $space, object_id: entity}) USING INDEX SEEK c:Claim(space, object_id)
    RETURN c
  }
  FILTER NOT c.id IN $changed
  RETURN c.id AS id ORDER BY c.seq, c.part LIMIT 1
}
RETURN id
