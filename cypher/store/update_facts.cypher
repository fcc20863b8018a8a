// Set the given properties on each of $facts, which has its `id` and its `changes`.
CYPHER 25
UNWIND $facts AS row
MATCH ()-[f:FACT {space: $space, id: row.id}]->() USING INDEX SEEK f:FACT(space, id)
SET f += row.changes
