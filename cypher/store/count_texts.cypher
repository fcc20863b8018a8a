// How many episodes and claims the whole database has, and how many of each $space has, up to the $limit.
CYPHER 25
RETURN COUNT { (:Episode) } + COUNT { (:Claim) } AS everywhere, COUNT {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id) WHERE e.space = $space AND e.id IS NOT NULL
  RETURN e LIMIT $limit
} AS episodes, COUNT {
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id) WHERE c.space = $space AND c.id IS NOT NULL
  RETURN c LIMIT $limit
} AS claims
