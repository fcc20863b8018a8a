// Give $holder the tick for $seconds, if nobody else has it and the last whole one began $every seconds ago.
// The times are the database's, since the clocks of its clients may differ.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
// Writing first takes the lock, so that two clients cannot both find it free.
SET g.id = g.id
WITH g, datetime.realtime('Z') AS now
WHERE (g.tick_holder IS NULL OR g.tick_holder = $holder OR g.tick_held_until < now)
  AND (g.ticked_at IS NULL OR g.ticked_at + duration({seconds: $every}) <= now)
SET g.tick_holder = $holder, g.tick_held_until = now + duration({seconds: $seconds})
RETURN now AS began
