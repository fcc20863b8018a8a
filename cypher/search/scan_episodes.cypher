// The ids of the $limit episodes of $space that are nearest to $vector among those that search/episodes admits.
// It reads the whole namespace, so it runs only when a filter leaves too little of what the index found.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, archived)
WHERE e.space = $space AND e.archived <= $archived
  AND all(need IN $needs WHERE any(tag IN need.tags WHERE tag IN e.tags) OR e.metadata CONTAINS need.listed)
  AND e.at >= $said_from AND e.at <= $said_by AND e.recorded_at <= $known_at AND e.feedback >= $confidence
WITH e, [e] + [(p)-[:PART_OF]->(e) | p] AS passages
ORDER BY reduce(best = 0.0, score IN [p IN passages | vector.similarity.cosine(p.embedding, $vector)] |
  CASE WHEN score > best THEN score ELSE best END) DESC LIMIT $limit
RETURN collect(e.id) AS ids
