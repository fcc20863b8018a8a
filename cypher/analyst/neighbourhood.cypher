// The neighbourhood of an entity
// The current facts within two steps of it, nearest first. Browser draws them as a graph.
//   $namespace
//   $name: an entity's name or alias
//   $limit = 50: the most facts to return
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH (e:Entity {space: n.space})
WHERE e.id IS NOT NULL
  AND any(name IN [e.key, e.name] + coalesce(e.aliases, []) WHERE toLower(name) = toLower($name))
MATCH (e)-[steps:FACT WHERE steps.valid_from <= datetime() < steps.valid_to AND NOT steps.archived]-{1,2}()
WITH last(steps) AS f, min(size(steps)) AS steps
ORDER BY steps, f.strength DESC, f.id LIMIT toInteger($limit)
RETURN steps, startNode(f) AS subject, f AS fact, endNode(f) AS object
