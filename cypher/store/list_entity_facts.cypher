// As list_facts, for facts from the $entities (if $outgoing) or to them (if $incoming, or if symmetric).
CYPHER 25
UNWIND $entities AS id
MATCH (e:Entity {space: $space, id: id})-[f:FACT]-() USING INDEX SEEK e:Entity(space, id)
WHERE f.id > $after
  AND (($outgoing AND startNode(f) = e) OR ($incoming AND endNode(f) = e) OR size(f.slots) = 2)
  AND ($predicate IS NULL OR f.predicate = $predicate)
  AND f.position <= $begun_by AND ($holds_at IS NULL OR f.valid_to > $holds_at)
  AND ($archived OR NOT f.archived)
  AND ($tags = [] OR any(source IN f.tags WHERE all(tag IN $tags WHERE source CONTAINS tag)))
RETURN DISTINCT f.id AS id
ORDER BY id
LIMIT $limit
