// Up to $limit entities of $space whose ids come after $after.
CYPHER 25
MATCH (e:Entity) USING INDEX SEEK e:Entity(space, id)
WHERE e.space = $space AND e.id > $after
WITH e ORDER BY e.space, e.id LIMIT $limit
RETURN e.id AS id, e {.id, .key, .name, .kind, .aliases, .named_by} AS entity
