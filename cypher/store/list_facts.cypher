// The ids of up to $limit facts of $space after $after that began by $begun_by and, unless it is null, end
// after $holds_at. They have the $predicate unless it is null, are active unless $archived, and may meet the
// $tags, which are `needs` as in search/facts.
CYPHER 25
MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
WHERE f.space = $space AND f.id > $after
  AND ($predicate IS NULL OR f.predicate = $predicate)
  AND f.position <= $begun_by AND ($holds_at IS NULL OR f.valid_to > $holds_at)
  AND ($archived OR NOT f.archived)
  AND all(need IN $tags WHERE any(source IN f.tags WHERE any(tag IN need.tags WHERE source CONTAINS tag))
        OR f.metadata CONTAINS need.listed OR size(f.tags) > 1)
WITH f ORDER BY f.space, f.id LIMIT $limit
RETURN f.id AS id
