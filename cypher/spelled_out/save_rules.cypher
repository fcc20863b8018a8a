// Set $properties on those of the namespaces $spaces that still have this $schema and this $policy.
CYPHER 25
UNWIND $spaces AS space
CALL (space) {
  MATCH (n:Namespace {space: space})
  // Wait for the namespace's writers, one of which may be changing its settings.
  SET n.writes = n.writes + 0
  FILTER n.schema = $schema AND n.policy = $policy
  SET n += $properties
} IN TRANSACTIONS OF 1000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
