// Every API key, oldest first.
CYPHER 25
MATCH (k:ApiKey)
RETURN properties(k) AS key
ORDER BY k.created_at, k.id
