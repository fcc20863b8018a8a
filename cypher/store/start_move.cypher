// Start moving the database to the embedding $model under the name $move, or resume a move to that model.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
SET g.move = CASE WHEN g.moving_to = $model AND g.dimensions = $dimensions THEN g.move ELSE $move END
SET g.moving_to = $model, g.dimensions = $dimensions
RETURN g.move AS move
