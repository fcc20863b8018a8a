// The server's version. It names no Cypher version, so that a server that is too old can answer.
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version
