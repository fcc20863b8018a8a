// The ids of the $limit facts of $space that are nearest to $vector among those that search/facts admits.
// It reads the whole namespace, so it runs only when a filter leaves too little of what the index found.
CYPHER 25
MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, archived)
WHERE f.space = $space AND f.archived <= $archived
  AND all(need IN $needs WHERE any(source IN f.tags WHERE any(tag IN need.tags WHERE source CONTAINS tag))
        OR f.metadata CONTAINS need.listed OR size(f.tags) > 1) AND f.confirmed_at >= $said_from
  AND f.position <= $begun_by AND f.valid_to > $ends_after AND f.recorded_at <= $known_at
  AND f.evidence * f.feedback >= $confidence
WITH f ORDER BY vector.similarity.cosine(f.embedding, $vector) DESC LIMIT $limit
RETURN collect(f.id) AS ids
