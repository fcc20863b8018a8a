// Take the write lock of the namespace $space, named $namespace, creating it with the properties $created.
// $token marks this write, so that a client which lost its connection can tell whether it committed.
CYPHER 25
MERGE (n:Namespace {space: $space})
// Starting from the time keeps the counter rising when a namespace is emptied and used again.
ON CREATE SET n += $created, n.namespace = $namespace, n.counter = timestamp() * 1000, n.writes = 0, n.tokens = []
SET n.writes = n.writes + 1
SET n.tokens = (n.tokens + $token)[-64..]
// An export that was killed has left its watch behind.
FOREACH (_ IN CASE WHEN n.watched_until < datetime() THEN [1] ELSE [] END |
  REMOVE n.watcher, n.watched_until, n.touched)
WITH n
MATCH (g:GraphMem {id: 'graphmem'})
RETURN n.schema AS schema, n.policy AS policy, n.goals AS goals, n.counter AS counter, n.writes AS writes,
       n.goal_vectors AS goal_vectors, n.goal_baselines AS goal_baselines, n.has_insights AS has_insights,
       n.reembedded AS reembedded, n.reweighed AS reweighed, n.importing AS importing, n.watcher AS watcher,
       g.model AS model, g.moving_to AS moving_to, g.dimensions AS dimensions
