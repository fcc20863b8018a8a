// The most used
// Memories by how often a search returned them or the agent called them useful.
//   $namespace
//   $limit = 50: the most memories to return
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
UNWIND [false, true] AS archived
CALL (n, archived) {
  MATCH ()-[m:FACT {space: n.space, archived: archived}]->()
  RETURN m, 'fact' AS kind
  UNION ALL
  MATCH (m:Episode {space: n.space, archived: archived})
  RETURN m, 'episode' AS kind
}
FILTER m.access_count > 0
RETURN kind, m.text AS text, m.access_count AS access_count, m.last_accessed AS last_accessed,
       round(m.strength, 3) AS strength, m.id AS id
ORDER BY access_count DESC, id LIMIT toInteger($limit)
