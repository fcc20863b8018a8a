// Strong but unconfirmed
// Current facts that are still strong, although nobody has said them for long. They are worth asking about.
//   $namespace
//   $unsaid_days = 180: how long since it was last said
//   $above = 0.5: the least strength
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= now < f.valid_to AND NOT f.archived
  AND f.confirmed_at < now - duration({days: $unsaid_days})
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
FILTER strength >= $above
ORDER BY strength DESC, f.id
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, f.confirmed_at AS confirmed_at,
       round(strength, 3) AS strength, f.access_count AS access_count, f.id AS id,
       f.scope AS scope, f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       'current' AS status, f.category AS category
