// Record that the database has reached $format. The version never goes down.
CYPHER 25
MERGE (g:GraphMem {id: 'graphmem'})
SET g.format = CASE WHEN g.format > $format THEN g.format ELSE $format END
