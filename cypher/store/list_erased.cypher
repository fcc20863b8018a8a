// Up to $limit digests of the ids that were erased from $space, from after $after.
CYPHER 25
MATCH (e:Erased) USING INDEX SEEK e:Erased(space, id)
WHERE e.space = $space AND e.id > $after
RETURN e.id AS id
ORDER BY e.space, e.id
LIMIT $limit
