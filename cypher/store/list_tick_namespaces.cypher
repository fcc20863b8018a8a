// The names of $all namespaces, or else of those whose policy deletes what has long been archived, and those
// in which setting the goals was cut short.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($all OR n.forget_after_days IS NOT NULL OR n.reweighed IS NOT NULL)
RETURN n.namespace AS name
ORDER BY name
