// Current facts
// What the agent believes now, and since when. An open fact stores 9999-12-31 as its end.
//   $namespace
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= datetime() < f.valid_to AND NOT f.archived
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, f.scope AS scope,
       f.valid_from AS valid_from, round(f.strength, 3) AS strength, f.id AS id
ORDER BY subject, predicate, object
