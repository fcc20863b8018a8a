// The ids of the facts and episodes that were fused into one of the memories $ids.
CYPHER 25
UNWIND $ids AS kept
CALL (kept) {
  MATCH ()-[m:FACT {space: $space, fused_into: kept}]->() USING INDEX SEEK m:FACT(space, fused_into)
  RETURN m.id AS id
  UNION ALL
  MATCH (m:Episode {space: $space, fused_into: kept}) USING INDEX SEEK m:Episode(space, fused_into)
  RETURN m.id AS id
}
RETURN id
