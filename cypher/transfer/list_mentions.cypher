// Up to $limit episodes of $space whose ids come after $after, each with the entities that it mentions.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
WHERE e.space = $space AND e.id > $after
WITH e ORDER BY e.space, e.id LIMIT $limit
RETURN e.id AS id, COLLECT { MATCH (e)-[:MENTIONS]->(entity) RETURN entity.id ORDER BY entity.id } AS entities
