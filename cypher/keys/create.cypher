// Store the API key with the properties $key. Run again, it changes nothing.
CYPHER 25
MERGE (k:ApiKey {hash: $key.hash})
ON CREATE SET k += $key
