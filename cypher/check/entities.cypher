// Up to $limit entities of $space after $after, and whether the claim that each is named by is not on it.
CYPHER 25
MATCH (e:Entity) USING INDEX SEEK e:Entity(space, id)
WHERE e.space = $space AND e.id > $after
WITH e ORDER BY e.space, e.id LIMIT $limit
RETURN e.id AS id, e.named_by AS named_by, NOT EXISTS {
  MATCH (c:Claim {space: $space, id: e.named_by}) USING INDEX SEEK c:Claim(space, id)
  WHERE e.id IN [c.subject_id, c.object_id]
} AS unnamed
