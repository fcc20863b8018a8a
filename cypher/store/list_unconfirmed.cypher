// Up to $limit facts of $space that hold at $now, were last said before $since, and are stored as $strong.
CYPHER 25
MATCH ()-[f:FACT {space: $space, archived: false}]->() USING INDEX SEEK f:FACT(space, archived)
WHERE f.strength >= $strong AND f.confirmed_at < $since AND f.valid_from <= $now < f.valid_to
RETURN f.id AS id
ORDER BY f.strength DESC, id
LIMIT $limit
