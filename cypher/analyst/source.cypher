// The source of a fact
// Each claim behind the fact, with its message. One from add_fact has no message.
//   $namespace
//   $id: the fact's id
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
MATCH ()-[f:FACT {space: n.space}]->()
WHERE f.id IS NOT NULL AND (f.id = $id OR $id IN f.former_ids)
MATCH (c:Claim {fact: f.id})-[:ON]->(:Slot {space: n.space, id: f.slots[0]})
OPTIONAL MATCH (e:Episode)-[:STATES]->(c)
RETURN f.text AS fact, c.kind AS claim, e.text AS text, e.speaker AS speaker, c.said_at AS said_at,
       c.recorded_at AS recorded_at, e.id AS episode,
       f.scope AS scope, f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN f.retracted THEN 'retracted' WHEN f.valid_to <= now THEN 'ended' WHEN f.position > now THEN 'future'
            WHEN f.archived THEN 'archived' ELSE 'current' END AS status, f.archived AS archived
ORDER BY c.seq, c.part
