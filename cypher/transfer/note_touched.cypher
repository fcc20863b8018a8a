// Add $entries to the journal of the export that watches $space. Once it has $everything, no other matters.
CYPHER 25
MATCH (n:Namespace {space: $space})
LET touched = n.touched + $entries
SET n.touched = CASE WHEN $everything IN touched THEN [$everything] ELSE touched END
