// The ids of up to $limit claims of $space after $after. Unless null, only those that were said with one of
// the $predicates, that have all the $tags, or whose names match the regular expression $pattern.
CYPHER 25
MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
WHERE c.space = $space AND c.id > $after
  AND ($predicates IS NULL OR c.said_predicate IN $predicates)
  AND ($tags IS NULL OR all(tag IN $tags WHERE tag IN c.tags))
  AND ($pattern IS NULL OR any(name IN [c.subject, c.object, c.scope] WHERE normalize(name, NFKD) =~ $pattern))
WITH c ORDER BY c.space, c.id LIMIT $limit
RETURN c.id AS id
