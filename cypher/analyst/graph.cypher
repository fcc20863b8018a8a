// The current graph
// The strongest current facts with their entities, for Browser to draw.
//   $namespace
//   $limit = 50: the most facts to return
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= datetime() < f.valid_to AND NOT f.archived
RETURN s AS subject, f AS fact, o AS object
ORDER BY f.strength DESC, f.id LIMIT toInteger($limit)
