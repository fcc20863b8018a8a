// Stop keeping a journal of $space for $watcher.
CYPHER 25
MATCH (n:Namespace {space: $space, watcher: $watcher})
REMOVE n.watcher, n.watched_until, n.touched
