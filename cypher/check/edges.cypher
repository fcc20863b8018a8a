// Up to $limit entities of $space after $after, each with the element ids of its malformed FACT edges.
CYPHER 25
MATCH (e:Entity) USING INDEX SEEK e:Entity(space, id)
WHERE e.space = $space AND e.id > $after
WITH e ORDER BY e.space, e.id LIMIT $limit
RETURN e.id AS id, COLLECT {
  MATCH (e)-[f:FACT]->(other)
  LET present = keys(f)
  FILTER NOT other:Entity OR coalesce(other.space, '') <> $space OR coalesce(f.space, '') <> $space
    OR any(name IN $fact_properties WHERE NOT name IN present)
  RETURN elementId(f) AS edge
  UNION ALL
  MATCH (e)<-[f:FACT]-(other)
  FILTER NOT other:Entity OR coalesce(other.space, '') <> $space
  RETURN elementId(f) AS edge
} AS malformed
