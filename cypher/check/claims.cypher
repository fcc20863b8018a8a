// Up to $limit claims of $space after $after, and what each lacks: its episode, its edges, or a lane.
CYPHER 25
MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
WHERE c.space = $space AND c.id > $after
WITH c ORDER BY c.space, c.id LIMIT $limit
RETURN c.id AS id, CASE
  WHEN c.episode IS NOT NULL AND NOT EXISTS { (:Episode {space: $space, id: c.episode}) } THEN 'episode'
  WHEN COUNT { (c)-[:ON]->(:Slot) } <> size(c.slots)
    OR (c.episode IS NOT NULL AND NOT EXISTS { (:Episode)-[:STATES]->(c) }) THEN 'edges'
  WHEN c.lane IS NULL THEN 'lane'
END AS lacks
