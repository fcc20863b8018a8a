// Delete the facts of $space with these $ids.
CYPHER 25
UNWIND $ids AS id
MATCH ()-[f:FACT {space: $space, id: id}]->() USING INDEX SEEK f:FACT(space, id)
DELETE f
