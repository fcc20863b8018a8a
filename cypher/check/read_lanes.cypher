// The ids of the claims and facts that $space has in these $lanes, and of those facts that lack a vector of
// these $dimensions, unless that is null.
CYPHER 25
LET facts = COLLECT {
  UNWIND $lanes AS lane
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, lane, position)
  WHERE f.space = $space AND f.lane = lane AND f.position IS NOT NULL
  RETURN f
}
RETURN COLLECT {
  UNWIND $lanes AS lane
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, lane, valid_from)
  WHERE c.space = $space AND c.lane = lane AND c.valid_from IS NOT NULL
  RETURN c.id
} AS claims, [f IN facts | f.id] AS facts,
  [f IN facts WHERE coalesce(size(f.embedding), -1) <> $dimensions | f.id] AS unembedded
