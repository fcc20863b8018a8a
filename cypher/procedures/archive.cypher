// Archive what has faded in $namespace, or in every namespace if it is null, as of $now (null is the server's
// time): memories whose stored strength is below the policy's threshold, and the weakest of those over its
// cap. Of those, the `pinned` and the `too_young` stay, and are counted. A hold forbids only deletion, so
// `archived_on_hold` counts the held ones that went. Run decay first. In Browser, put :auto first.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($namespace IS NULL OR n.namespace = $namespace)
WITH n, n.space AS space, n.archive_below AS threshold, n.max_active AS cap, coalesce($now, datetime()) AS now
WITH *, now - duration({seconds: n.min_age_days * 86400}) AS old_enough,
     CASE WHEN cap IS NULL THEN 0 ELSE COUNT { ()-[:FACT {space: space, archived: false}]->() }
       + COUNT { (:Episode {space: space, archived: false}) } - cap END AS excess
CALL (n, now, space, threshold, old_enough, excess) {
  CALL (space) {
    MATCH ()-[m:FACT {space: space, archived: false}]->() USING INDEX SEEK m:FACT(space, archived)
    RETURN m, m AS fact, null AS episode
    UNION ALL
    MATCH (m:Episode {space: space, archived: false}) USING INDEX SEEK m:Episode(space, archived)
    RETURN m, null AS fact, m AS episode
  }
  // The only record of a lasting thing counts as not yet faded, as in graphmem/maintenance/sparing.py.
  WITH m, fact, episode, CASE
    WHEN m.strength >= threshold OR threshold > 0.1 OR n.forget_after_days IS NOT NULL
      OR m.feedback < 1 OR m.usual_half_life < 45 THEN m.strength
    WHEN fact.valid_to > now AND NOT fact.retracted AND (
      fact.importance >= 0.9
      OR fact.predicate IN ['allergic_to', 'diagnosed_with', 'rule', 'does_not_want', 'name', 'birthday', 'born_in',
                            'grew_up_in', 'has_mother', 'has_father', 'has_sister', 'has_brother', 'has_child']
      OR (fact.importance > 0.5 AND fact.episode_ids <> [] AND fact.confirmed_at > now - duration({days: 730}))
    ) THEN threshold
    WHEN episode.role = 'user' AND episode.withdrawn_at IS NULL
      AND (episode.importance >= 0.9 OR (episode.importance > 0.5 AND episode.at > now - duration({days: 730})))
      AND NOT EXISTS {
        MATCH (episode)-[:STATES]->(c)
        MATCH ()-[f:FACT {space: space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id)
        WHERE c.kind = 'assert' AND (f.valid_to <= now OR f.retracted)
      } THEN threshold
    ELSE m.strength
  END AS seen
  WHERE excess > 0 OR seen < threshold
  LET spared = CASE WHEN m.pinned THEN 'pinned' WHEN m.recorded_at > old_enough THEN 'young' END
  WITH * ORDER BY seen, m.id
  WITH collect([m, fact, episode, seen, spared]) AS ranked
  LET free = [row IN ranked WHERE row[4] IS NULL]
  // Where one over the cap is spared, the next weakest goes in its place.
  UNWIND [rank IN range(0, size(free) - 1) WHERE rank < excess OR free[rank][3] < threshold | free[rank]]
       + [rank IN range(0, size(ranked) - 1)
          WHERE ranked[rank][4] IS NOT NULL AND (rank < excess OR ranked[rank][3] < threshold)
          | [ranked[rank][0], null, null, ranked[rank][3], ranked[rank][4]]] AS row
  // Aggregating drops the lists, which Neo4j would otherwise carry and weigh with every row.
  RETURN row[0] AS m, row[1] AS fact, row[2] AS episode, row[4] AS spared, min(row[3]) AS seen
}
CALL (n, m, fact, episode, seen, spared, now) {
  WHEN spared IS NOT NULL THEN RETURN spared AS outcome
  ELSE {
    // Wait for the namespace's writers, and spare whatever they strengthened, pinned or archived meanwhile.
    SET n.writes = n.writes + 0
    WITH properties(m) AS latest
    WHERE latest.strength <= seen AND NOT latest.pinned AND NOT latest.archived
    SET m.archived = true, m.archived_at = now
    FOREACH (p IN COLLECT { MATCH (p)-[:PART_OF]->(episode) RETURN p } | SET p.archived = true)
    RETURN CASE WHEN latest.hold IS NULL THEN 'archived' ELSE 'held' END AS outcome
  }
} IN TRANSACTIONS OF 1000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
WITH {facts: count(fact), episodes: count(episode), young: count(CASE outcome WHEN 'young' THEN 1 END),
      pinned: count(CASE outcome WHEN 'pinned' THEN 1 END), held: count(CASE outcome WHEN 'held' THEN 1 END)} AS counts,
     collect(DISTINCT startNode(fact)) + collect(DISTINCT endNode(fact)) AS entities
// The null keeps a row when no fact was archived.
UNWIND entities + [null] AS e
WITH counts, e, count(*) AS sides
CALL (e) {
  OPTIONAL MATCH (e)-[f:FACT]-()
  LET p = f {.archived, .strength, .access_count}
  WITH max(CASE WHEN NOT p.archived THEN [p.strength, p.access_count] END) AS strongest
  SET e.strength = coalesce(strongest[0], 0.0), e.access_count = coalesce(strongest[1], 0)
} IN TRANSACTIONS OF 5000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
WITH counts, count(*) AS entities
RETURN counts.facts AS facts, counts.episodes AS episodes,
       counts.young AS too_young, counts.pinned AS pinned, counts.held AS archived_on_hold
