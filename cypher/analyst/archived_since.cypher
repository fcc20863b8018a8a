// What was archived since a date
// Memories that left the active tier, latest first. `graphmem restore ID` brings one back.
//   $namespace
//   $since: a date or a time
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
CALL (n) {
  MATCH ()-[m:FACT {space: n.space, archived: true}]->()
  RETURN m, 'fact' AS kind
  UNION ALL
  MATCH (m:Episode {space: n.space, archived: true})
  RETURN m, 'episode' AS kind
}
FILTER m.archived_at >= datetime(toString($since))
RETURN kind, m.text AS text, m.archived_at AS archived_at, round(m.strength, 3) AS strength,
       m.fused_into AS fused_into, m.id AS id
ORDER BY archived_at DESC, id
