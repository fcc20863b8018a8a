// Set $properties, such as model and moving_to, on the database's own node.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
SET g += $properties
