// The settings of the namespace $space, null if it is new, and the database's embedding model.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
OPTIONAL MATCH (n:Namespace {space: $space})
RETURN n.schema AS schema, n.policy AS policy, n.goals AS goals, n.counter AS counter, n.reweighed AS reweighed,
       EXISTS { (:Episode {space: $space, unread: true}) } AS has_unread,
       g.model AS model, g.moving_to AS moving_to, g.dimensions AS dimensions
