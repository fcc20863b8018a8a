// The ids of up to $limit active facts of $space that hold at $now and whose evidence is below $sure, least sure first.
CYPHER 25
MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, archived, evidence)
WHERE f.space = $space AND f.archived = false AND f.evidence < $sure AND f.valid_to > $now AND NOT f.retracted
WITH f ORDER BY f.space, f.archived, f.evidence LIMIT $limit
RETURN f.id AS id
