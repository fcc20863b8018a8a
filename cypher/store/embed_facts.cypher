// Replace the `embedding` of each of $facts.
CYPHER 25
UNWIND $facts AS row
MATCH ()-[f:FACT {space: $space, id: row.id}]->() USING INDEX SEEK f:FACT(space, id)
CALL db.create.setRelationshipVectorProperty(f, 'embedding', row.embedding)
