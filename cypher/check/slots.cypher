// Up to $limit slots of $space after $after, and whether each has no claim.
CYPHER 25
MATCH (s:Slot) USING INDEX SEEK s:Slot(space, id)
WHERE s.space = $space AND s.id > $after
WITH s ORDER BY s.space, s.id LIMIT $limit
RETURN s.id AS id, NOT EXISTS { (s)<-[:ON]-() } AS empty
