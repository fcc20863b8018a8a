// What changed lately
// Each start, end and retraction that took effect or was learned in the last days, latest first. `at` is when
// it took effect, however late it was learned. A start that lies outside those days is "learned", and an end that
// is still ahead "will end".
//   $namespace
//   $days = 7: how far back to look
CYPHER 25
LET now = datetime(), open = datetime('9999-12-31T00:00Z')
LET since = now - duration({days: $days})
MATCH (n:Namespace {namespace: $namespace})
// An end can have been learned lately only if a recent claim names its time.
LET named_lately = COLLECT {
  MATCH (c:Claim {space: n.space}) WHERE c.id IS NOT NULL AND c.recorded_at >= since
  UNWIND [c.valid_from, c.period_end, c.valid_to] AS time
  FILTER time IS NOT NULL
  RETURN DISTINCT time
}
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL
CALL (n, f, now, since, open, named_lately) {
  FILTER NOT f.retracted
  RETURN CASE WHEN since <= f.valid_from <= now THEN 'began' ELSE 'learned' END AS change,
         f.valid_from AS effective_at, f.recorded_at AS learned_at
  UNION ALL
  FILTER f.retracted
  MATCH (c:Claim {fact: f.id})-[:ON]->(:Slot {space: n.space, id: f.slots[0]})
  OPTIONAL MATCH (retract:Claim {space: n.space, id: c.retraction})
  WITH max(coalesce(retract.said_at, c.retracted_at)) AS effective_at, max(c.retracted_at) AS learned_at
  RETURN 'retracted' AS change, effective_at, learned_at
  UNION ALL
  FILTER NOT f.retracted AND f.valid_to < open
    AND (f.valid_to >= since OR f.recorded_at >= since OR f.valid_to IN named_lately)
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
  FILTER c.kind <> 'assert' OR c.id = f.successor OR c.valid_to = f.valid_to
  WITH min(c.recorded_at) AS told_at, f.id AS id
  RETURN CASE WHEN f.valid_to <= now THEN 'ended' ELSE 'will end' END AS change, f.valid_to AS effective_at,
         CASE WHEN told_at > f.recorded_at THEN told_at ELSE f.recorded_at END AS learned_at
}
FILTER since <= effective_at <= now OR since <= learned_at <= now
// A fact whose start is unknown stands at its end.
LET at = coalesce(effective_at, f.position)
RETURN at, change, s.name AS subject, f.predicate AS predicate, o.name AS object, f.id AS id, effective_at, learned_at,
       f.scope AS scope, f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN f.retracted THEN 'retracted' WHEN f.valid_to <= now THEN 'ended' WHEN f.position > now THEN 'future'
            WHEN f.archived THEN 'archived' ELSE 'current' END AS status, f.archived AS archived, f.category AS category
ORDER BY at DESC, change, id
