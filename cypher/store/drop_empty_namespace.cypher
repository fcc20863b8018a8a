// Delete the namespace $space if it holds no memory, erased id or goal, and its settings are $schema and $policy.
CYPHER 25
MATCH (n:Namespace {space: $space, schema: $schema, policy: $policy})
WHERE n.goals IS NULL
  AND NOT EXISTS { MATCH (e:Episode) WHERE e.space = $space AND e.id IS NOT NULL }
  AND NOT EXISTS { MATCH (c:Claim) WHERE c.space = $space AND c.id IS NOT NULL }
  AND NOT EXISTS { MATCH (e:Erased) WHERE e.space = $space AND e.id IS NOT NULL }
DELETE n
RETURN true AS dropped
