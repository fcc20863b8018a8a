// What is fading
// Active memories that are weak and not pinned, weakest first. Strength is as of the last write or tick.
//   $namespace
//   $below = 0.3: the strength under which a memory counts as fading
//   $limit = 50: the most memories to return
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
CALL (n) {
  MATCH ()-[m:FACT {space: n.space, archived: false}]->()
  RETURN m, 'fact' AS kind
  UNION ALL
  MATCH (m:Episode {space: n.space, archived: false})
  RETURN m, 'episode' AS kind
}
FILTER m.strength < $below AND NOT m.pinned
RETURN kind, m.text AS text, round(m.strength, 3) AS strength, round(m.half_life, 1) AS half_life_days,
       m.last_accessed AS last_accessed, m.id AS id
ORDER BY m.strength, id LIMIT toInteger($limit)
