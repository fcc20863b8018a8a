// If $holder still has the tick, free it. $began is when a whole tick began, or null after one that failed.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
SET g.id = g.id
WITH g
WHERE g.tick_holder = $holder
SET g.ticked_at = coalesce($began, g.ticked_at)
REMOVE g.tick_holder, g.tick_held_until
