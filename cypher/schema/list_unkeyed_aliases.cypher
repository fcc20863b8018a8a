// Up to $limit alias claims as format 1 stored them, without the keys of their names.
CYPHER 25
MATCH (c:Alias)
WHERE c.space IS NOT NULL AND c.subject_key IS NULL
RETURN c.space AS space, c.id AS id, c.subject AS subject, c.object AS object
LIMIT $limit
