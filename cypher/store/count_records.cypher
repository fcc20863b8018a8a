// How many records of each kind $space holds.
CYPHER 25
RETURN COUNT { MATCH ()-[f:FACT]->() WHERE f.space = $space AND f.id IS NOT NULL } AS facts,
       COUNT { MATCH (e:Episode) WHERE e.space = $space AND e.id IS NOT NULL } AS episodes,
       COUNT { MATCH (e:Entity) WHERE e.space = $space AND e.id IS NOT NULL } AS entities,
       COUNT { MATCH (c:Claim) WHERE c.space = $space AND c.id IS NOT NULL } AS claims,
       COUNT { MATCH (s:Slot) WHERE s.space = $space AND s.id IS NOT NULL } AS slots
