// Totals by namespace
// How much each namespace of the database holds. It takes no parameters.
CYPHER 25
MATCH (n:Namespace)
CALL (n) {
  MATCH ()-[f:FACT {space: n.space}]->()
  WHERE f.id IS NOT NULL
  RETURN count(f) AS facts, count(f.archived_at) AS archived_facts,
         count(CASE WHEN f.valid_from <= datetime() < f.valid_to AND NOT f.archived THEN 1 END) AS current_facts
}
CALL (n) {
  MATCH (e:Episode {space: n.space})
  WHERE e.id IS NOT NULL
  RETURN count(e) AS episodes, count(e.archived_at) AS archived_episodes
}
RETURN n.namespace AS namespace, facts, current_facts, archived_facts, episodes, archived_episodes,
       COUNT { MATCH (e:Entity {space: n.space}) WHERE e.id IS NOT NULL } AS entities
ORDER BY namespace
