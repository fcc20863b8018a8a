// Forget which ids were erased from $space.
CYPHER 25
MATCH (e:Erased) USING INDEX SEEK e:Erased(space, id)
WHERE e.space = $space AND e.id IS NOT NULL
DELETE e
