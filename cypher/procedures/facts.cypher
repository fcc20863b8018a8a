// The active facts of $namespace that hold now or, unless it is null, all that held at $as_of: a date, a
// datetime or an ISO string, in UTC unless it has a zone. Strength is as of $now (null is the server's time).
CYPHER 25
LET now = coalesce($now, datetime())
LET asked = replace(trim(toString(coalesce($as_of, now))), ' ', 'T')
LET moment = datetime({timezone: 'Z', datetime: datetime(asked + CASE
  WHEN asked =~ '.*T.*[Z+-].*' THEN '' WHEN asked CONTAINS 'T' THEN 'Z' ELSE 'T00:00Z' END)})
MATCH (n:Namespace {namespace: $namespace})
MATCH ()-[fact:FACT]->() USING INDEX fact:FACT(space, id)
WHERE fact.space = n.space AND fact.id IS NOT NULL
  AND fact.valid_from <= moment < fact.valid_to AND ($as_of IS NOT NULL OR NOT fact.archived)
// Strength as of now, by the curves of decay.cypher. x is the elapsed time in half-lives.
LET x = CASE WHEN fact.pinned OR now <= fact.strength_since THEN 0.0
             ELSE (now.epochMillis - fact.strength_since.epochMillis) / 86400000.0 / fact.half_life END,
    xs = n.curve_x, ys = n.curve_y
LET strength = fact.strength_base * CASE n.curve
  WHEN 'exponential' THEN 0.5 ^ x
  WHEN 'linear' THEN CASE WHEN x < 2 THEN 1 - x / 2 ELSE 0.0 END
  WHEN 'stretched' THEN 0.5 ^ (x ^ n.stretch)
  WHEN 'fsrs' THEN (1 + (2 ^ (1 / 0.1542) - 1) * x) ^ -0.1542
  ELSE coalesce(head([i IN range(1, size(xs) - 1) WHERE x < xs[i] |
                      ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])]), last(ys)) END
RETURN startNode(fact).name AS subject, fact.predicate AS predicate,
       endNode(fact).name AS object, fact.valid_from AS valid_from,
       nullIf(fact.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to, strength, fact, fact.scope AS scope,
       CASE WHEN fact.retracted THEN 'retracted' WHEN fact.valid_to <= now THEN 'ended' WHEN fact.position > now THEN 'future'
            WHEN fact.archived THEN 'archived' ELSE 'current' END AS status
ORDER BY fact.id
