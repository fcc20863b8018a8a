// The ids of $limit facts of $space after the first $offset, by stored strength. They are $archived, or else
// active, not pinned and still true at $now.
CYPHER 25
MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, archived, strength)
WHERE f.space = $space AND f.archived = $archived AND f.strength IS NOT NULL
  AND ($archived OR (NOT f.pinned AND f.valid_to > $now))
WITH f ORDER BY f.space, f.archived, f.strength SKIP $offset LIMIT $limit
RETURN f.id AS id
