// Strength by predicate
// Which kinds of current fact stay strong and which fade. Strength is as of the last write or tick.
//   $namespace
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH ()-[f:FACT {space: n.space}]->()
WHERE f.id IS NOT NULL AND f.valid_from <= datetime() < f.valid_to AND NOT f.archived
RETURN f.predicate AS predicate, count(f) AS facts, round(avg(f.strength), 3) AS mean,
       round(min(f.strength), 3) AS weakest, round(max(f.strength), 3) AS strongest
ORDER BY mean DESC, predicate
