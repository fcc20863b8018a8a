// Whether an episode or a claim of $space has the $tag, has a dict under the metadata's $key, or uses it at all.
// It reads the whole namespace, so it runs only for a filter that may be a slip.
CYPHER 25
CALL () {
  MATCH (m:Episode) USING INDEX SEEK m:Episode(space, id) WHERE m.space = $space AND m.id >= ''
  RETURN m
  UNION ALL
  MATCH (m:Claim) USING INDEX SEEK m:Claim(space, id) WHERE m.space = $space AND m.id >= ''
  RETURN m
}
FILTER m.metadata CONTAINS $key OR $tag IN m.tags
RETURN count(CASE WHEN $tag IN m.tags THEN 1 END) > 0 AS stored,
  count(CASE WHEN m.metadata CONTAINS $key + '{' THEN 1 END) > 0 AS nested, count(m) > 0 AS used
