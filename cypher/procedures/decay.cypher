// Refresh the stored strength of the active facts and episodes of $namespace, or of every namespace if it is
// null, as of $now (null is the server's time). Each entity then takes its strongest active fact's figures.
// Strength is a function of the time, so running this more often changes nothing. In Browser, put :auto first.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($namespace IS NULL OR n.namespace = $namespace)
WITH n.space AS space, n.curve AS curve, n.stretch AS stretch, n.curve_x AS xs, n.curve_y AS ys,
     coalesce($now, datetime()).epochMillis AS now
CALL (space) {
  MATCH ()-[m:FACT {space: space, archived: false}]->() USING INDEX SEEK m:FACT(space, archived)
  RETURN m, 1 AS fact
  UNION ALL
  MATCH (m:Episode {space: space, archived: false}) USING INDEX SEEK m:Episode(space, archived)
  RETURN m, 0 AS fact
}
CALL (m, curve, stretch, xs, ys, now) {
  // Reading m.strength here makes Neo4j lock m first, so an access at the same moment is not overwritten.
  // The map p takes one pass over its properties. Each `m.name` would be a pass of its own.
  SET m.strength = 0 * m.strength + head([p IN [m {.strength_base, .pinned, .strength_since, .half_life}] | head([
    // x is the elapsed time in half-lives.
    x IN [CASE WHEN p.pinned OR now <= p.strength_since.epochMillis THEN 0.0
               ELSE (now - p.strength_since.epochMillis) / 86400000.0 / p.half_life END] |
    p.strength_base * CASE curve
      WHEN 'exponential' THEN 0.5 ^ x
      WHEN 'linear' THEN CASE WHEN x < 2 THEN 1 - x / 2 ELSE 0.0 END
      WHEN 'stretched' THEN 0.5 ^ (x ^ stretch)
      WHEN 'fsrs' THEN (1 + (2 ^ (1 / 0.1542) - 1) * x) ^ -0.1542
      ELSE coalesce(
        head([i IN range(1, size(xs) - 1) WHERE x < xs[i] |
              ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])]),
        last(ys))
    END])])
} IN TRANSACTIONS OF 5000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
WITH sum(fact) AS facts, sum(1 - fact) AS episodes
// Optional, to keep a row when there is no entity.
OPTIONAL MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($namespace IS NULL OR n.namespace = $namespace)
WITH facts, episodes, n.space AS space
OPTIONAL MATCH (e:Entity) USING INDEX SEEK e:Entity(space, id)
WHERE e.space = space AND e.id IS NOT NULL
CALL (e) {
  OPTIONAL MATCH (e)-[f:FACT]-()
  LET p = f {.archived, .strength, .access_count}
  WITH max(CASE WHEN NOT p.archived THEN [p.strength, p.access_count] END) AS strongest
  SET e.strength = coalesce(strongest[0], 0.0), e.access_count = coalesce(strongest[1], 0)
} IN TRANSACTIONS OF 5000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
WITH facts, episodes, count(*) AS entities
RETURN facts, episodes
