// Let $holder refine $space for $seconds from now, unless another is at it. No row means that one is.
CYPHER 25
OPTIONAL MATCH (n:Namespace {space: $space})
// Writing first takes the lock, so that two clients cannot both find it free.
SET n.space = n.space
WITH n, datetime.realtime('Z') AS now
WHERE n.refine_holder IS NULL OR n.refine_holder = $holder OR n.refine_held_until < now
SET n.refine_holder = $holder, n.refine_held_until = now + duration({seconds: $seconds})
RETURN now AS began
