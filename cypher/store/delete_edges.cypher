// Delete the FACT edges with these element $ids, which are too damaged to be found by their own.
CYPHER 25
UNWIND $ids AS id
MATCH ()-[f:FACT]->()
WHERE elementId(f) = id
DELETE f
