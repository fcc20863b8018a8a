// Record the embedding $model and its $dimensions, unless another client was first. Returns what is recorded.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
SET g.model = coalesce(g.model, $model)
SET g.dimensions = coalesce(g.dimensions, $dimensions)
RETURN g.model AS model, g.dimensions AS dimensions, g.moving_to AS moving_to
