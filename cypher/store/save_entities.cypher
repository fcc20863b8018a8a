// Create or update $entities in $space.
CYPHER 25
UNWIND $entities AS row
MERGE (e:Entity {space: $space, id: row.id})
ON CREATE SET e.namespace = $namespace, e.strength = 1.0, e.access_count = 0
SET e += row
