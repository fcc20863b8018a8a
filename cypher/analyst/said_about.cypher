// All that had been said of an entity by a date
// Each message that mentions it and each fact stated directly, in the order said, archived ones included.
//   $namespace
//   $name: an entity's name or alias
//   $by = null: a date or a time; null is now
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (e:Entity {space: n.space})
WHERE e.id IS NOT NULL
  AND any(name IN [e.key, e.name] + coalesce(e.aliases, []) WHERE toLower(name) = toLower($name))
CALL (n, e) {
  MATCH (said:Episode)-[:MENTIONS]->(e)
  WHERE NOT said:Insight
  RETURN said, said.text AS text, said.at AS said_at
  UNION
  MATCH (said:Claim {space: n.space})
  WHERE (said.subject_id = e.id OR said.object_id = e.id) AND said.episode IS NULL AND said.part_of IS NULL
  RETURN said, said.kind + ': ' + said.subject + coalesce(' ' + said.said_predicate, ' =')
               + coalesce(' ' + said.object, '') AS text, said.said_at AS said_at
}
WITH DISTINCT said, text, said_at
WHERE said_at <= coalesce(datetime(toString($by)), datetime())
RETURN text, said.speaker AS speaker, said_at, said.recorded_at AS recorded_at, said.id AS id
ORDER BY said_at, said.seq
