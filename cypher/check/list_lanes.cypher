// The lanes of the first $limit claims of $space whose lanes come after $after, and those of as many facts.
CYPHER 25
RETURN COLLECT {
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, lane, valid_from)
  WHERE c.space = $space AND c.lane > $after AND c.valid_from IS NOT NULL
  RETURN c.lane ORDER BY c.space, c.lane LIMIT $limit
} AS claims, COLLECT {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, lane, position)
  WHERE f.space = $space AND f.lane > $after AND f.position IS NOT NULL
  RETURN f.lane ORDER BY f.space, f.lane LIMIT $limit
} AS facts
