// Delete all that $space holds, and its goals, unless any of it is under a hold. Returns the ids, or no row.
CYPHER 25
MATCH (n:Namespace {space: $space})
WITH n, COLLECT {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id) WHERE f.space = $space AND f.id IS NOT NULL RETURN f
} AS facts, COLLECT {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id) WHERE e.space = $space AND e.id IS NOT NULL RETURN e
} AS episodes
WHERE all(f IN facts WHERE f.hold IS NULL) AND all(e IN episodes WHERE e.hold IS NULL)
WITH n, episodes, [f IN facts | f.id] AS fact_ids, [e IN episodes | e.id] AS episode_ids
REMOVE n.goals, n.goal_vectors, n.goal_baselines, n.reweighed, n.has_insights,
       n.importing, n.import_counts, n.import_writes
CALL (episodes) {
  CALL (episodes) {
    UNWIND episodes AS e
    UNWIND [(p)-[:PART_OF]->(e) | p] + [e] AS node
    RETURN node
    UNION ALL
    MATCH (node:Claim) USING INDEX SEEK node:Claim(space, id) WHERE node.space = $space AND node.id IS NOT NULL
    RETURN node
    UNION ALL
    MATCH (node:Slot) USING INDEX SEEK node:Slot(space, id) WHERE node.space = $space AND node.id IS NOT NULL
    RETURN node
    UNION ALL
    MATCH (node:Entity) USING INDEX SEEK node:Entity(space, id) WHERE node.space = $space AND node.id IS NOT NULL
    RETURN node
  }
  DETACH DELETE node
}
RETURN fact_ids AS facts, episode_ids AS episodes
