// Each spelling of a predicate in the claims of $space.
CYPHER 25
MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
WHERE c.space = $space AND c.id IS NOT NULL AND c.said_predicate IS NOT NULL
RETURN DISTINCT c.said_predicate AS predicate
