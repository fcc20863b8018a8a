// Archive what has faded in $namespace, or in every namespace if it is null, as of $now (null is the server's
// time): memories whose stored strength is below the policy's threshold, and the weakest of those over its
// cap. Pinned ones and those under the minimum age stay. Run decay first. In Browser, put :auto first.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($namespace IS NULL OR n.namespace = $namespace)
WITH n, n.space AS space, n.archive_below AS threshold, n.max_active AS cap, coalesce($now, datetime()) AS now
WITH *, now - duration({seconds: n.min_age_days * 86400}) AS old_enough,
     CASE WHEN cap IS NULL THEN 0 ELSE COUNT { ()-[:FACT {space: space, archived: false}]->() }
       + COUNT { (:Episode {space: space, archived: false}) } - cap END AS excess
CALL (space, threshold, old_enough, excess) {
  CALL (space) {
    MATCH ()-[m:FACT {space: space, archived: false}]->() USING INDEX SEEK m:FACT(space, archived)
    RETURN m, m AS fact, null AS episode
    UNION ALL
    MATCH (m:Episode {space: space, archived: false}) USING INDEX SEEK m:Episode(space, archived)
    RETURN m, null AS fact, m AS episode
  }
  WITH m, fact, episode, m.strength AS seen
  WHERE excess > 0 OR seen < threshold
  FILTER NOT m.pinned AND m.recorded_at <= old_enough
  WITH * ORDER BY seen, m.id
  WITH collect([m, fact, episode, seen]) AS weakest
  UNWIND [rank IN range(0, size(weakest) - 1) WHERE rank < excess OR weakest[rank][3] < threshold | weakest[rank]] AS row
  // Aggregating drops the list, which Neo4j would otherwise carry and weigh with every row.
  RETURN row[0] AS m, row[1] AS fact, row[2] AS episode, min(row[3]) AS seen
}
CALL (n, m, fact, episode, seen, now) {
  // Wait for the namespace's writers, and spare whatever they strengthened, pinned or archived meanwhile.
  SET n.writes = n.writes + 0
  WITH properties(m) AS latest
  WHERE latest.strength <= seen AND NOT latest.pinned AND NOT latest.archived
  SET m.archived = true, m.archived_at = now
  FOREACH (p IN COLLECT { MATCH (p)-[:PART_OF]->(episode) RETURN p } | SET p.archived = true)
  RETURN true AS archived
} IN TRANSACTIONS OF 1000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
WITH count(fact) AS facts, count(episode) AS episodes,
     collect(DISTINCT startNode(fact)) + collect(DISTINCT endNode(fact)) AS entities
// The null keeps a row when no fact was archived.
UNWIND entities + [null] AS e
WITH facts, episodes, e, count(*) AS sides
CALL (e) {
  OPTIONAL MATCH (e)-[f:FACT {archived: false}]-()
  WITH max([f.strength, f.access_count]) AS strongest
  SET e.strength = coalesce(strongest[0], 0.0), e.access_count = coalesce(strongest[1], 0)
} IN TRANSACTIONS OF 5000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
WITH facts, episodes, count(*) AS entities
RETURN facts, episodes
