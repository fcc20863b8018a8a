// The API key whose SHA-256 is $hash.
CYPHER 25
MATCH (k:ApiKey {hash: $hash})
RETURN properties(k) AS key
