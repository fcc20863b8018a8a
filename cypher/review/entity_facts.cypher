// The ids of the latest $limit facts of $space, before the id $before, that name one of the $entities on either side.
// The index gives a subject's facts in order, so a speaker with very many costs no more than one with few.
CYPHER 25
UNWIND $entities AS entity
CALL (entity) {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, subject_id, id)
  WHERE f.space = $space AND f.subject_id = entity AND f.id < $before AND NOT f.retracted
  RETURN f.id AS id ORDER BY f.space DESC, f.subject_id DESC, f.id DESC LIMIT $limit
  UNION
  MATCH (e:Entity {space: $space, id: entity})<-[f:FACT]-() USING INDEX SEEK e:Entity(space, id)
  WHERE f.id < $before AND NOT f.retracted
  RETURN f.id AS id ORDER BY id DESC LIMIT $limit
}
RETURN DISTINCT id ORDER BY id DESC LIMIT $limit
