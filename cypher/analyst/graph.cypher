// The current graph
// The strongest current facts with their entities, for Browser to draw. Notes join nothing, so they come last.
//   $namespace
//   $limit = 50: the most facts to return
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= now < f.valid_to AND NOT f.archived
// Strength as of now, by the curves of decay.cypher. x is the elapsed time in half-lives.
LET x = CASE WHEN f.pinned OR now <= f.strength_since THEN 0.0
             ELSE (now.epochMillis - f.strength_since.epochMillis) / 86400000.0 / f.half_life END,
    xs = n.curve_x, ys = n.curve_y
LET strength = f.strength_base * CASE n.curve
  WHEN 'exponential' THEN 0.5 ^ x
  WHEN 'linear' THEN CASE WHEN x < 2 THEN 1 - x / 2 ELSE 0.0 END
  WHEN 'stretched' THEN 0.5 ^ (x ^ n.stretch)
  WHEN 'fsrs' THEN (1 + (2 ^ (1 / 0.1542) - 1) * x) ^ -0.1542
  ELSE coalesce(head([i IN range(1, size(xs) - 1) WHERE x < xs[i] |
                      ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])]), last(ys)) END
ORDER BY f.predicate = 'noted', strength DESC, f.id LIMIT toInteger($limit)
RETURN s AS subject, f AS fact, o AS object, round(strength, 3) AS strength,
       f.scope AS scope, f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       'current' AS status
