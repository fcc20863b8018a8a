// If $holder still has the tick, let it keep it for $seconds from now.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
SET g.id = g.id
WITH g
WHERE g.tick_holder = $holder
SET g.tick_held_until = datetime.realtime('Z') + duration({seconds: $seconds})
