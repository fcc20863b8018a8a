// The ids of up to $limit facts of $space after $after that began by $begun_by and, unless it is null, end
// after $holds_at. They have the $predicate unless it is null, a source with all the $tags, and are active
// unless $archived.
CYPHER 25
MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
WHERE f.space = $space AND f.id > $after
  AND ($predicate IS NULL OR f.predicate = $predicate)
  AND f.position <= $begun_by AND ($holds_at IS NULL OR f.valid_to > $holds_at)
  AND ($archived OR NOT f.archived)
  AND ($tags = [] OR any(source IN f.tags WHERE all(tag IN $tags WHERE source CONTAINS tag)))
WITH f ORDER BY f.space, f.id LIMIT $limit
RETURN f.id AS id
