// The ids of all facts that the $slots have had.
CYPHER 25
UNWIND $slots AS id
MATCH (c:Claim)-[:ON]->(s:Slot {space: $space, id: id}) USING INDEX SEEK s:Slot(space, id)
WHERE c.fact IS NOT NULL
RETURN DISTINCT c.fact AS id
