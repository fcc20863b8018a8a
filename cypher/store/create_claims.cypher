// Log $claims in $space, each joined to its slots, its episode and the episodes it was resolved through.
CYPHER 25
UNWIND $claims AS row
CREATE (c:Claim {space: $space, namespace: $namespace})
SET c += row {
  .*, valid_from: datetime(row.valid_from), said_at: datetime(row.said_at), recorded_at: datetime(row.recorded_at)
}
FOREACH (_ IN CASE row.kind WHEN 'stop' THEN [1] ELSE [] END | SET c:Stop)
FOREACH (_ IN CASE row.kind WHEN 'alias' THEN [1] ELSE [] END | SET c:Alias)
CALL (c, row) {
  UNWIND row.slots AS id
  MATCH (s:Slot {space: $space, id: id}) USING INDEX SEEK s:Slot(space, id)
  CREATE (c)-[:ON {space: $space, namespace: $namespace}]->(s)
}
CALL (c, row) {
  MATCH (e:Episode {space: $space, id: row.episode}) USING INDEX SEEK e:Episode(space, id)
  CREATE (e)-[:STATES {space: $space, namespace: $namespace}]->(c)
}
CALL (c, row) {
  UNWIND row.resolved_through AS id
  MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
  CREATE (c)-[:RESOLVED_THROUGH {space: $space, namespace: $namespace}]->(e)
}
