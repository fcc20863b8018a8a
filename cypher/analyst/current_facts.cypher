// Current facts
// What the agent believes now, and since when. An open fact stores 9999-12-31 as its end.
//   $namespace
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
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, f.scope AS scope,
       f.valid_from AS valid_from, round(strength, 3) AS strength, f.id AS id,
       nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to, 'current' AS status, f.category AS category,
       head(COLLECT {
         MATCH (e:Episode {space: n.space, id: f.episode_ids[0]}) WHERE f.quote IS NOT NULL
         RETURN substring(e.text, f.quote[0], f.quote[1] - f.quote[0])
       }) AS words
ORDER BY subject, predicate = 'noted', predicate, object
