// For each of the $wanted, the facts of its `subject` in $space that held `at` its time and may be its value:
// those whose object has its `key`, or if there is none, those whose object has its `word` in it.
CYPHER 25
UNWIND $wanted AS wanted
LET exact = COLLECT {
  MATCH (o:Entity {space: $space, key: wanted.key}) USING INDEX SEEK o:Entity(space, key)
  MATCH (o)<-[f:FACT]-(:Entity {key: wanted.subject})
  WHERE f.position <= wanted.at < f.valid_to
  RETURN [f.predicate, o.name, f.scope]
}
RETURN CASE WHEN exact <> [] THEN exact ELSE COLLECT {
  MATCH (s:Entity {space: $space, key: wanted.subject}) USING INDEX SEEK s:Entity(space, key)
  MATCH (s)-[f:FACT]->(o)
  WHERE o.key CONTAINS wanted.word AND f.position <= wanted.at < f.valid_to
  RETURN [f.predicate, o.name, f.scope] LIMIT 50
} END AS facts
