// Strength by predicate
// Which kinds of current fact stay strong and which fade. Notes have a row for each category.
//   $namespace
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
MATCH ()-[f:FACT {space: n.space}]->()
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
RETURN f.predicate AS predicate, count(f) AS facts, round(avg(strength), 3) AS mean,
       round(min(strength), 3) AS weakest, round(max(strength), 3) AS strongest,
       CASE f.predicate WHEN 'noted' THEN f.category END AS category
ORDER BY mean DESC, predicate, category
