// For each of the `quotes`, in order: the turn before it, and each fact that it states, with what came of that fact.
// A quote is the characters from `start` to `end` of an `episode`, or a `fact` with its claims' `pair`. An assistant's
// turn states nothing itself, so it is given the facts of the turn that it answers.
// A later claim counts if it was said or took effect by `as_of`, and was recorded by `known_at`.
// What is in backticks is a key of $asked. Its times are in ISO 8601.
CYPHER 25
LET as_of = datetime($asked.as_of), known_at = datetime($asked.known_at)
RETURN COLLECT {
  UNWIND $asked.quotes AS quote
  LET episode = head(COLLECT {
    MATCH (e:Episode {space: $space, id: quote.episode}) USING INDEX SEEK e:Episode(space, id)
    RETURN e
  })
  LET before = head(COLLECT { MATCH (previous)-[:NEXT]->(episode) RETURN previous })
  LET source = CASE WHEN episode.role = 'assistant' THEN before ELSE episode END
  LET stated = CASE WHEN quote.fact IS NOT NULL THEN [{fact: quote.fact, pair: quote.pair}] ELSE COLLECT {
    MATCH (source)-[:STATES]->(c)
    WHERE c.kind = 'assert'
      AND (source <> episode OR coalesce(coalesce(c.quote, c.span)[0] < quote.end
                                         AND coalesce(c.quote, c.span)[1] > quote.start, true))
    RETURN c {.fact, .pair, .said_at, .resolved_through, .retracted_at, quote: coalesce(c.quote, c.span)} LIMIT 30
  } END
  RETURN {before: before.id, statements: COLLECT {
    UNWIND stated AS c
    MATCH ()-[f:FACT {space: $space, id: c.fact}]->(object) USING INDEX SEEK f:FACT(space, id)
    // Of a slot that has changed often, the latest values.
    LET newer = COLLECT {
      MATCH ()-[next:FACT]->() USING INDEX SEEK next:FACT(space, lane, position)
      WHERE next.space = $space AND next.lane = f.lane AND next.position > f.position AND next.position <= as_of
        AND next.recorded_at <= known_at
      RETURN next.id ORDER BY next.space DESC, next.lane DESC, next.position DESC LIMIT 3
    }
    LET endings = CASE WHEN f.valid_to.year = 9999 THEN [] ELSE COLLECT {
      MATCH (next:Claim {space: $space, id: f.successor}) USING INDEX SEEK next:Claim(space, id)
      RETURN next AS claim
      UNION
      MATCH (stop:Claim {space: $space, lane: f.lane, valid_from: f.valid_to})
      USING INDEX SEEK stop:Claim(space, lane, valid_from)
      WHERE stop.kind = 'end' OR (stop.kind = 'stop' AND stop.object_id = '')
      RETURN stop AS claim
      UNION
      MATCH (stop:Stop {space: $space, pair: c.pair}) USING INDEX SEEK stop:Stop(space, pair)
      WHERE f.valid_to IN [stop.valid_from, stop.period_end] AND coalesce(stop.predicate = f.predicate, true)
        AND stop.retraction IS NULL AND (stop.part_of IS NULL OR f.successor IS NULL)
      RETURN stop AS claim
    } END
    LET follows = COLLECT {
      MATCH (claim:Claim {space: $space, pair: c.pair}) USING INDEX SEEK claim:Claim(space, pair, valid_from)
      WHERE claim.valid_from <= as_of
      WITH claim ORDER BY claim.space DESC, claim.pair DESC, claim.valid_from DESC LIMIT 100
      FILTER claim.kind = 'follow' AND claim.predicate = f.predicate AND claim.retraction IS NULL
        AND claim.said_at >= coalesce(c.said_at, claim.said_at) AND claim.recorded_at <= known_at
      RETURN claim LIMIT 4
    }
    RETURN {
      fact: f.id, text: f.text, predicate: f.predicate, object: object.name, category: f.category,
      evidence: f.evidence, quote: c.quote,
      valid_to: toString(f.valid_to), retracted: coalesce(c.retracted_at <= known_at, false),
      resolved_through: coalesce(c.resolved_through, []), newer: newer,
      later: [
        claim IN endings + follows
        WHERE (claim.valid_from <= as_of OR claim.said_at <= as_of) AND claim.recorded_at <= known_at
        | claim {.kind, .episode, .fact, .confidence, quote: coalesce(claim.quote, claim.span),
                 in_lane: coalesce(claim.lane = f.lane, false)}
      ]
    }
  }}
} AS quotes
