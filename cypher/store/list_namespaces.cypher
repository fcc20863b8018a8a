// Up to $limit names that start with $prefix and come after $after, which may be null.
// Each is one of $exact, or begins with one of $starts.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND n.namespace STARTS WITH $prefix AND ($after IS NULL OR n.namespace > $after)
  AND (n.namespace IN $exact OR any(start IN $starts WHERE n.namespace STARTS WITH start))
RETURN n.namespace AS name
ORDER BY name
LIMIT $limit
