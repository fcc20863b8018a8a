// Hand over the journal of $space, and have writes keep a new one for $watcher, for ten minutes.
CYPHER 25
MATCH (n:Namespace {space: $space})
WITH n, n.touched AS touched
SET n.watcher = $watcher, n.watched_until = datetime() + duration({minutes: 10}), n.touched = []
RETURN touched
