// The ids of the claims of $space on these $pairs of entities.
CYPHER 25
UNWIND $pairs AS pair
MATCH (c:Claim) USING INDEX SEEK c:Claim(space, pair, valid_from)
WHERE c.space = $space AND c.pair = pair AND c.valid_from IS NOT NULL
RETURN collect(c.id) AS ids
