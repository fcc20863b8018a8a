// What changed this week
// Facts that began, ended or were retracted lately, and those that began earlier but were only just learned.
//   $namespace
//   $days = 7: how far back to look
CYPHER 25
LET now = datetime(), since = datetime() - duration({days: $days})
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL
UNWIND CASE
  WHEN f.retracted THEN [{change: 'retracted', at: head(COLLECT {
    MATCH (c:Claim)-[:ON]->(:Slot {space: n.space, id: f.slots[0]}) WHERE c.fact = f.id RETURN max(c.retracted_at)
  })}]
  WHEN since <= f.valid_from <= now THEN [{change: 'began', at: f.valid_from}, {change: 'ended', at: f.valid_to}]
  ELSE [{change: 'learned', at: f.recorded_at}, {change: 'ended', at: f.valid_to}]
END AS event
FILTER since <= event.at <= now
RETURN event.at AS at, event.change AS change, s.name AS subject, f.predicate AS predicate, o.name AS object,
       f.id AS id
ORDER BY at DESC, change, id
