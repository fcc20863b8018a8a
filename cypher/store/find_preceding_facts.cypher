// The ids of the facts of $space that one of the claims $ids took over from.
CYPHER 25
UNWIND $ids AS id
MATCH ()-[f:FACT {space: $space, successor: id}]->() USING INDEX SEEK f:FACT(space, successor)
RETURN DISTINCT f.id AS id
