// The ids of up to $limit active facts of $space that hold at $now and whose evidence is below $sure, least sure first.
CYPHER 25
MATCH ()-[f:FACT]->()
WHERE f.space = $space AND f.evidence < $sure AND f.valid_to > $now AND NOT f.retracted AND NOT f.archived
WITH f ORDER BY f.space, f.evidence LIMIT $limit
RETURN f.id AS id
