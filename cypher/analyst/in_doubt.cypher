// The facts most in doubt
// Current facts, least sure first, to review. Confidence is the evidence of its claims, times what weakening
// has left of it, less up to a half for the time since it was last said. What lasts does not age.
//   $namespace
//   $limit = 50: the most facts to return
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= now < f.valid_to AND NOT f.archived
// As in graphmem/core/lasting.py.
LET lasts = f.importance >= 0.9 OR f.predicate IN [
  'allergic_to', 'diagnosed_with', 'rule', 'does_not_want', 'name', 'birthday', 'born_in', 'grew_up_in',
  'has_mother', 'has_father', 'has_sister', 'has_brother', 'has_child']
LET days = CASE WHEN lasts OR now <= f.confirmed_at THEN 0.0
                ELSE (now.epochMillis - f.confirmed_at.epochMillis) / 86400000.0 END
LET confidence = f.evidence * f.feedback * (1 + 0.5 ^ (days / n.confidence_half_life_days)) / 2
ORDER BY confidence, f.id LIMIT toInteger($limit)
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, round(confidence, 3) AS confidence,
       round(f.evidence, 3) AS evidence, round(f.feedback, 3) AS feedback, f.confirmed_at AS confirmed_at,
       head(COLLECT { MATCH (e:Episode {space: n.space, id: last(f.episode_ids)}) RETURN e.text }) AS said, f.id AS id,
       f.scope AS scope, f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       'current' AS status, f.category AS category
