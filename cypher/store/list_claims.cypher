// The ids of up to $limit claims of $space after $after. Unless null, only those that were said with one of
// the $predicates, and that have all the $tags.
CYPHER 25
MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
WHERE c.space = $space AND c.id > $after
  AND ($predicates IS NULL OR c.said_predicate IN $predicates)
  AND ($tags IS NULL OR all(tag IN $tags WHERE tag IN c.tags))
WITH c ORDER BY c.space, c.id LIMIT $limit
RETURN c.id AS id
