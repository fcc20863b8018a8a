// If $holder is still the one that refines $space, let it go on for $seconds from now.
CYPHER 25
MATCH (n:Namespace {space: $space})
SET n.space = n.space
WITH n
WHERE n.refine_holder = $holder
SET n.refine_held_until = datetime.realtime('Z') + duration({seconds: $seconds})
