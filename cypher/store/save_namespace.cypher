// Set $properties on the namespace $space.
CYPHER 25
MATCH (n:Namespace {space: $space})
SET n += $properties
