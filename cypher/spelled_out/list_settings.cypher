// Each different pair of a schema and a policy that $namespace has, or any namespace if it is null,
// with the keys of the namespaces that have it.
CYPHER 25
MATCH (n:Namespace)
WHERE n.schema IS NOT NULL AND ($namespace IS NULL OR n.namespace = $namespace)
RETURN n.schema AS schema, n.policy AS policy, collect(n.space) AS spaces
