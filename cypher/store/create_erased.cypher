// Record in $space that the ids with these $digests were erased.
CYPHER 25
UNWIND $digests AS id
MERGE (e:Erased {space: $space, id: id})
SET e.namespace = $namespace
