// A slot's timeline
// Each value that a subject's predicate has had, oldest first. A symmetric fact has two slots, and reads both ways.
//   $namespace
//   $subject: an entity's name or alias
//   $predicate: as it is stored, such as lives_in
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (e:Entity {space: n.space})
WHERE e.id IS NOT NULL
  AND any(name IN [e.key, e.name] + coalesce(e.aliases, []) WHERE toLower(name) = toLower($subject))
MATCH (e)-[f:FACT {predicate: $predicate}]-(o)
WHERE startNode(f) = e OR size(f.slots) = 2
RETURN o.name AS object, f.scope AS scope, f.valid_from AS valid_from,
       nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       f.retracted AS retracted, f.archived AS archived, f.id AS id
ORDER BY f.valid_from IS NOT NULL, f.position, f.valid_to, id
