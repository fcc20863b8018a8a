// Up to $limit names that start with $prefix and come after $after, which may be null.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND n.namespace STARTS WITH $prefix AND ($after IS NULL OR n.namespace > $after)
RETURN n.namespace AS name
ORDER BY name
LIMIT $limit
