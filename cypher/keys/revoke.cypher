// Revoke the API key $id at $now, unless it is revoked already.
CYPHER 25
MATCH (k:ApiKey {id: $id})
SET k.revoked_at = coalesce(k.revoked_at, $now)
RETURN properties(k) AS key
