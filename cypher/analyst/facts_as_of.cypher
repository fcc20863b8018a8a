// Facts as of a date
// What was true then, by all that is known today. Archived facts count: fading does not make them false.
//   $namespace
//   $as_of: a date or a time
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= datetime(toString($as_of)) < f.valid_to
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, f.scope AS scope,
       f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to, f.id AS id
ORDER BY subject, predicate, object
