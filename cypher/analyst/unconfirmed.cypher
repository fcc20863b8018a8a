// Strong but unconfirmed
// Current facts that use has kept strong, although nobody has said them for long. They are worth asking about.
//   $namespace
//   $unsaid_days = 180: how long since it was last said
//   $above = 0.5: the least strength, as of the last write or tick
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= datetime() < f.valid_to AND NOT f.archived
  AND f.strength >= $above AND f.confirmed_at < datetime() - duration({days: $unsaid_days})
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, f.confirmed_at AS confirmed_at,
       round(f.strength, 3) AS strength, f.access_count AS access_count, f.id AS id
ORDER BY f.strength DESC, id
