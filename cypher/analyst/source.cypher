// The source of a fact
// Why the agent believes it: each claim behind the fact, with its message. One from add_fact has no message.
//   $namespace
//   $id: the fact's id
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
MATCH ()-[f:FACT {space: n.space}]->()
WHERE f.id IS NOT NULL AND (f.id = $id OR $id IN f.former_ids)
MATCH (c:Claim {fact: f.id})-[:ON]->(:Slot {space: n.space, id: f.slots[0]})
OPTIONAL MATCH (e:Episode)-[:STATES]->(c)
RETURN f.text AS fact, c.kind AS claim, e.text AS text, e.speaker AS speaker, c.said_at AS said_at,
       c.recorded_at AS recorded_at, e.id AS episode
ORDER BY c.seq, c.part
