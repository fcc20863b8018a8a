// As store/list_episodes, for those said from $since to $until that meet the `needs` of $asked: each is one of
// some `tags`, or a list in the metadata, whose items the client looks at.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, position)
WHERE e.space = $space AND e.position > $after AND ($archived OR NOT e.archived) AND NOT e:Insight
  AND all(need IN $asked.needs WHERE any(tag IN need.tags WHERE tag IN e.tags) OR e.metadata CONTAINS need.listed)
  AND e.at >= $since AND e.at < $until
WITH e ORDER BY e.space, e.position LIMIT $limit
RETURN e.position AS id, e.id AS episode
