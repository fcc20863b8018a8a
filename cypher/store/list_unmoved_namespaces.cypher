// The names of the namespaces that the re-embedding $move has not finished.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND coalesce(n.reembedded[0..2], []) <> [$move, 'done']
RETURN n.namespace AS name
