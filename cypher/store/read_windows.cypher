// For each of $windows, the part of a `lane` from `first` to `last`, widened by $margin facts on each side:
// its facts, and the claims that reach it. A side with fewer facts than that runs to $earliest or $latest.
CYPHER 25
UNWIND $windows AS w
WITH w, COLLECT {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, lane, position)
  WHERE f.space = $space AND f.lane = w.lane AND f.position < w.first
  RETURN f.position ORDER BY f.space DESC, f.lane DESC, f.position DESC LIMIT $margin
} AS before, COLLECT {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, lane, position)
  WHERE f.space = $space AND f.lane = w.lane AND f.position > w.last
  RETURN f.position ORDER BY f.space, f.lane, f.position LIMIT $margin
} AS after
WITH w, coalesce(before[$margin - 1], $earliest) AS floor, coalesce(after[$margin - 1], $latest) AS ceiling
WITH w, floor, ceiling, COLLECT {
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, lane, valid_from)
  WHERE c.space = $space AND c.lane = w.lane AND floor <= c.valid_from <= ceiling
  RETURN c
  UNION
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, lane, period_end)
  WHERE c.space = $space AND c.lane = w.lane AND c.period_end >= floor AND c.valid_from < floor
  RETURN c
} AS own
WITH w, floor, ceiling, own, COLLECT {
  UNWIND [c IN own | c.pair] + w.pairs AS pair
  WITH DISTINCT pair
  CALL (pair, floor, ceiling) {
    MATCH (c:Claim) USING INDEX SEEK c:Claim(space, pair, valid_from)
    WHERE c.space = $space AND c.pair = pair AND floor <= c.valid_from <= ceiling
    RETURN c
    UNION
    MATCH (c:Claim) USING INDEX SEEK c:Claim(space, pair, period_end)
    WHERE c.space = $space AND c.pair = pair AND c.period_end >= floor AND c.valid_from < floor
    RETURN c
  }
  FILTER c.lane IS NULL OR c.lane <> w.lane
  RETURN c
} AS reaching
RETURN w.lane AS lane, toString(floor) AS floor, toString(ceiling) AS ceiling,
  [c IN own + reaching | c {.*, valid_from: toString(c.valid_from), said_at: toString(c.said_at),
                            recorded_at: toString(c.recorded_at)}] AS claims,
  COLLECT {
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, lane, position)
    WHERE f.space = $space AND f.lane = w.lane AND floor <= f.position <= ceiling
    RETURN [f.id, toString(f.position)]
  } AS facts
