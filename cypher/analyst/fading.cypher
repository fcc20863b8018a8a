// What is fading
// Active memories that are weak and not pinned: facts and then episodes, each weakest first. The two share the limit.
//   $namespace
//   $below = 0.3: the strength under which a memory counts as fading
//   $limit = 50: the most memories to return
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
CALL (n) {
  MATCH ()-[m:FACT {space: n.space, archived: false}]->()
  RETURN m, 'fact' AS kind
  UNION ALL
  MATCH (m:Episode {space: n.space, archived: false})
  RETURN m, 'episode' AS kind
}
// Strength as of now, by the curves of decay.cypher. x is the elapsed time in half-lives.
LET x = CASE WHEN m.pinned OR now <= m.strength_since THEN 0.0
             ELSE (now.epochMillis - m.strength_since.epochMillis) / 86400000.0 / m.half_life END,
    xs = n.curve_x, ys = n.curve_y
LET strength = m.strength_base * CASE n.curve
  WHEN 'exponential' THEN 0.5 ^ x
  WHEN 'linear' THEN CASE WHEN x < 2 THEN 1 - x / 2 ELSE 0.0 END
  WHEN 'stretched' THEN 0.5 ^ (x ^ n.stretch)
  WHEN 'fsrs' THEN (1 + (2 ^ (1 / 0.1542) - 1) * x) ^ -0.1542
  ELSE coalesce(head([i IN range(1, size(xs) - 1) WHERE x < xs[i] |
                      ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])]), last(ys)) END
FILTER strength < $below AND NOT m.pinned
ORDER BY strength, m.id
WITH now, kind, collect([m, strength])[..toInteger($limit)] AS weakest
UNWIND range(0, size(weakest) - 1) AS rank
LET m = weakest[rank][0], strength = weakest[rank][1]
ORDER BY rank, kind DESC LIMIT toInteger($limit)
ORDER BY kind DESC, rank
RETURN kind, m.text AS text, round(strength, 3) AS strength, round(m.half_life, 1) AS half_life_days,
       m.last_accessed AS last_accessed, m.id AS id,
       m.scope AS scope, m.valid_from AS valid_from, nullIf(m.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN m.retracted THEN 'retracted' WHEN m.valid_to <= now THEN 'ended' WHEN m.position > now THEN 'future'
            WHEN m.withdrawn_at IS NOT NULL THEN 'withdrawn' WHEN m.archived THEN 'archived' ELSE 'current' END AS status
