// For each of the $pairs of entities that is `needed` or has a stop: the ids of its stops, and of the first
// assertion of each lane. Claims with the ids $changed are left out.
CYPHER 25
UNWIND $pairs AS row
WITH row, COLLECT {
  MATCH (c:Stop {space: $space, pair: row.pair}) USING INDEX SEEK c:Stop(space, pair)
  RETURN c.id
} AS stops
WHERE row.needed OR size(stops) > 0
WITH stops, COLLECT {
  MATCH (c:Claim {space: $space, pair: row.pair}) USING INDEX SEEK c:Claim(space, pair, valid_from)
  WHERE c.valid_from IS NOT NULL AND c.kind = 'assert' AND c.retraction IS NULL AND NOT c.id IN $changed
  WITH c ORDER BY c.valid_from, c.seq, c.part
  WITH c.lane AS lane, head(collect(c.id)) AS first
  RETURN first
} AS assertions
UNWIND stops + assertions AS id
RETURN id
