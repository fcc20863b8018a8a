// If $holder is still the one that refines $space, let others do so.
CYPHER 25
MATCH (n:Namespace {space: $space})
SET n.space = n.space
WITH n
WHERE n.refine_holder = $holder
REMOVE n.refine_holder, n.refine_held_until
