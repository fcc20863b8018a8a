// The tokens of the latest writes to $space. The SET waits for a commit that is still under way.
CYPHER 25
MATCH (n:Namespace {space: $space})
SET n.writes = n.writes + 0
RETURN n.tokens AS tokens, n.writes AS writes
