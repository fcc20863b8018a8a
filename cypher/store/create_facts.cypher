// Create $facts in $space, each with its `properties` and `embedding`, from its subject to its `object_id`.
CYPHER 25
UNWIND $facts AS row
LET p = row.properties
MATCH (s:Entity {space: $space, id: p.subject_id}) USING INDEX SEEK s:Entity(space, id)
MATCH (o:Entity {space: $space, id: row.object_id}) USING INDEX SEEK o:Entity(space, id)
CREATE (s)-[f:FACT]->(o)
SET f += p {
  .*, space: $space, namespace: $namespace, valid_from: datetime(p.valid_from), valid_to: datetime(p.valid_to),
  position: datetime(p.position), recorded_at: datetime(p.recorded_at), confirmed_at: datetime(p.confirmed_at),
  strength_since: datetime(p.strength_since)
}
WITH f, row
CALL db.create.setRelationshipVectorProperty(f, 'embedding', row.embedding)
