// What a filter looks at, for each source recorded by $known_at of the facts of $space with the `ids` of $asked.
// A fact's sources are its assertions, or for an end with no start its stops.
CYPHER 25
UNWIND $asked.ids AS id
MATCH (s)-[f:FACT {space: $space, id: id}]->(o) USING INDEX SEEK f:FACT(space, id)
// As `pair_key` in graphmem/core/identity.py makes it.
LET pair = CASE WHEN s.id < o.id THEN left(s.id, 12) + left(o.id, 12) ELSE left(o.id, 12) + left(s.id, 12) END
LET claims = COLLECT {
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, pair, valid_from)
  WHERE c.space = $space AND c.pair = pair AND c.valid_from IS NOT NULL AND c.fact = id AND c.recorded_at <= $known_at
  RETURN c
}
LET asserted = [c IN claims WHERE c.kind = 'assert']
UNWIND CASE WHEN asserted = [] THEN claims ELSE asserted END AS c
OPTIONAL MATCH (e:Episode)-[:STATES]->(c)
RETURN collect([id, toString(c.said_at), c.tags, c.metadata, e.speaker, e.session]) AS sources
