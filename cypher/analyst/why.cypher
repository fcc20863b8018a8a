// Why a fact holds
// A row for each claim that `states` the fact, with the words that it was read from and who read them; for each
// that `ended`, `retracted` or `followed` it; and for each fact that it `replaced`. A retraction by a call has only
// its time. The dates and status are of the row's `fact`.
//   $namespace
//   $id: the fact's id
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
MATCH ()-[f:FACT {space: n.space}]->()
WHERE f.id IS NOT NULL AND (f.id = $id OR $id IN f.former_ids)
LET own = COLLECT { MATCH (c:Claim {fact: f.id})-[:ON]->(:Slot {space: n.space, id: f.slots[0]}) RETURN c }
// All that is known of a value may be that it stopped.
LET stating = [c IN own WHERE c.kind = 'assert' OR none(each IN own WHERE each.kind = 'assert')]
CALL (n, f, own, stating) {
  UNWIND stating AS c
  RETURN 1 AS step, 'states' AS role, c, f AS m, null AS at
  UNION ALL
  // Its own claims, the one that took over from it, and each stop that reaches it just when it ends.
  CALL (n, f) {
    MATCH (c:Claim {space: n.space, id: f.successor})
    RETURN c
    UNION
    UNWIND f.slots AS slot
    MATCH (c:Claim)-[:ON]->(:Slot {space: n.space, id: slot})
    WHERE c.fact = f.id OR (c.kind = 'stop' AND c.object_id = '' AND (c.lane IS NOT NULL OR size(f.slots) = 2))
    RETURN c
    UNION
    LET sides = [startNode(f).id, endNode(f).id]
    LET one = left(sides[0], 12), other = left(sides[1], 12)
    MATCH (c:Stop {space: n.space, pair: CASE WHEN one < other THEN one + other ELSE other + one END})
    WHERE c.kind = 'stop' AND (size(f.slots) = 2 OR c.subject_id = sides[0]) AND coalesce(c.predicate, f.predicate) = f.predicate
      AND (c.scope_key = '' OR EXISTS { (:Claim {fact: f.id, scope_key: c.scope_key})-[:ON]->(:Slot {space: n.space, id: f.slots[0]}) })
    RETURN c
  }
  FILTER c.id = f.successor OR c.fact = f.id
    OR (c.retraction IS NULL AND c.alone IS NULL AND f.valid_from IS NOT NULL AND NOT f.retracted
        AND f.valid_to IN [c.valid_from, c.period_end])
  // The stop that a replacement implies is that claim's other half.
  FILTER NOT c IN stating AND c.kind <> 'retract' AND NOT coalesce(c.part_of = f.successor, false)
  RETURN 2 AS step, 'ended' AS role, c, f AS m, null AS at
  UNION ALL
  UNWIND own AS taken_back
  FILTER f.retracted AND taken_back.retraction IS NOT NULL
  OPTIONAL MATCH (c:Claim {space: n.space, id: taken_back.retraction, kind: 'retract'})
  RETURN DISTINCT 3 AS step, 'retracted' AS role, c, f AS m, taken_back.retracted_at AS at
  UNION ALL
  LET sides = [startNode(f).id, endNode(f).id]
  LET one = left(sides[0], 12), other = left(sides[1], 12)
  MATCH (c:Claim {space: n.space, pair: CASE WHEN one < other THEN one + other ELSE other + one END})
  WHERE c.valid_from IS NOT NULL AND c.kind = 'follow' AND (size(f.slots) = 2 OR c.subject_id = sides[0])
    AND c.predicate = f.predicate AND (c.scope_key = '' OR c.scope_key IN [each IN own | each.scope_key])
  RETURN 4 AS step, 'followed' AS role, c, f AS m, null AS at
  UNION ALL
  MATCH ()-[m:FACT {space: n.space}]->()
  WHERE m.successor IN [c IN stating | c.id]
  RETURN 5 AS step, 'replaced' AS role, null AS c, m, null AS at
}
OPTIONAL MATCH (e:Episode)-[:STATES]->(c)
LET place = coalesce(c.quote, c.span)
RETURN role, m.text AS fact,
       c.kind + ': ' + c.subject + coalesce(' ' + c.said_predicate, '') + coalesce(' ' + c.object, '') AS claim,
       substring(e.text, coalesce(place[0], 0), coalesce(place[1] - place[0], size(e.text), 0)) AS words,
       c.extractor AS extractor, c.confidence AS confidence, e.speaker AS speaker, coalesce(c.said_at, at) AS said_at,
       coalesce(c.recorded_at, at) AS recorded_at, e.id AS episode, coalesce(c.id, m.id) AS id,
       m.scope AS scope, m.valid_from AS valid_from, nullIf(m.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN m.retracted THEN 'retracted' WHEN m.valid_to <= now THEN 'ended' WHEN m.position > now THEN 'future'
            WHEN m.archived THEN 'archived' ELSE 'current' END AS status, m.archived AS archived
ORDER BY step, c.seq, c.part, m.position, id
