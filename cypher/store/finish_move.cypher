// Record that the re-embedding $move is complete.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem', move: $move})
SET g.model = g.moving_to
REMOVE g.moving_to, g.move
