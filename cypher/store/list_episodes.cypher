// Up to $limit episodes of $space whose position is after $after, with all the $tags, active unless
// $archived, and insights only if $insights.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, position)
WHERE e.space = $space AND e.position > $after
  AND ($archived OR NOT e.archived) AND ($insights OR NOT e:Insight)
  AND all(tag IN $tags WHERE tag IN e.tags)
WITH e ORDER BY e.space, e.position LIMIT $limit
RETURN e.position AS id, e.id AS episode
