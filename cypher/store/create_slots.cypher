// Create those of $slots that $space lacks.
CYPHER 25
UNWIND $slots AS row
MERGE (s:Slot {space: $space, id: row.id})
ON CREATE SET s += row, s.namespace = $namespace
