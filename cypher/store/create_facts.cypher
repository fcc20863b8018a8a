// Create $facts in $space, each with its `properties` and `embedding`, from its subject to its `object_id`.
CYPHER 25
UNWIND $facts AS row
MATCH (s:Entity {space: $space, id: row.properties.subject_id}) USING INDEX SEEK s:Entity(space, id)
MATCH (o:Entity {space: $space, id: row.object_id}) USING INDEX SEEK o:Entity(space, id)
CREATE (s)-[f:FACT {space: $space, namespace: $namespace}]->(o)
SET f += row.properties
WITH f, row
CALL db.create.setRelationshipVectorProperty(f, 'embedding', row.embedding)
