// The names of $all namespaces, or else of those whose policy deletes what has long been archived.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($all OR n.forget_after_days IS NOT NULL)
RETURN n.namespace AS name
ORDER BY name
