// In place of search/episodes while an index fails, with its parameters and its row. The candidates are those with
// the `ids`, and the nearest by comparing $vector with every passage of $space.
CYPHER 25
LET said_from = datetime($asked.said_from), said_by = datetime($asked.said_by),
    since = datetime($asked.since), until = datetime($asked.until),
    known_at = datetime($asked.known_at), moment = datetime($asked.moment)
LET passages = CASE WHEN $worded = 0 AND since >= until THEN [] ELSE COLLECT {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
  WHERE e.space = $space AND e.id IS NOT NULL AND e.at <= said_by AND e.archived <= $archived
  UNWIND [e] + [(later)-[:PART_OF]->(e) | later] AS p
  FILTER p.embedding IS NOT NULL
  RETURN p ORDER BY vector.similarity.cosine(p.embedding, $vector) DESC
} END
LET nearest = CASE WHEN $worded = 0 THEN [] ELSE passages[..$nearest] END,
    dated = [p IN passages WHERE since <= p.at < until][..$dated]
LET given = COLLECT {
  UNWIND $asked.ids AS id
  MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
  RETURN e
}
RETURN size(nearest) AS reached, COLLECT {
  UNWIND nearest + dated + given AS p
  WITH DISTINCT p
  LET e = CASE WHEN p:Episode THEN p ELSE head([(p)-[:PART_OF]->(whole) | whole]) END
  LET part = CASE WHEN p:Episode THEN 0 ELSE p.part END
  WITH e, max([vector.similarity.cosine(p.embedding, $vector), part]) AS nearest_part
  // One pass over the node's properties. Each `e.name` would be a pass of its own.
  LET m = e {
    .id, .text, .topic, .at, .recorded_at, .archived, .feedback, .pinned, .strength_base, .strength_since, .half_life,
    .speaker, .role, .thread, .importance, .sources, .utc_offset, .withdrawn_at
  }
  FILTER m.at >= said_from AND m.at <= said_by AND m.recorded_at <= known_at AND m.archived <= $archived
    AND all(need IN $asked.needs WHERE any(tag IN need.tags WHERE tag IN e.tags) OR e.metadata CONTAINS need.listed)
    AND m.feedback >= $confidence
  LET text = coalesce(m.topic + ': ', '') + m.text,
      withdrawn = coalesce(m.withdrawn_at <= moment AND m.withdrawn_at <= known_at, false)
  LET before = head([(before)-[:NEXT]->(e) | before {.id, .speaker, .text}])
  RETURN m {
    .id, .strength_base, .half_life, .speaker, .role, .thread, .importance, .sources,
    text: CASE WHEN size(text) <= $characters THEN text
      ELSE head([lower IN [toLower(text)] | reduce(held = '', stem IN $asked.stems |
        CASE WHEN lower CONTAINS stem[0] THEN held + ' ' + stem[1] ELSE held END)]) END,
    length: size(text), closeness: nearest_part[0], passage: nearest_part[1], said_at: m.at.epochSeconds,
    strength_since: CASE WHEN NOT m.pinned THEN m.strength_since.epochSeconds END,
    previous: before.id, replies_to: CASE WHEN before.speaker <> m.speaker THEN right(before.text, 120) ELSE '' END,
    utc_offset: coalesce(m.utc_offset, 0), withdrawn: withdrawn, replaced_by: CASE WHEN withdrawn THEN e.replaced_by END,
    tags: CASE WHEN $filtered THEN e.tags END,
    stated: COLLECT {
      MATCH (e)-[:STATES]->(c)
      WITH c LIMIT 100
      FILTER c.kind = 'assert'
      MATCH ()-[f:FACT {space: $space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id)
      LET ended = f.retracted OR (f.valid_to <= moment AND NOT c.aside)
      RETURN {
        id: f.id, closeness: vector.similarity.cosine(f.embedding, $vector), category: f.category, ended: ended,
        replacement: CASE WHEN ended THEN head(COLLECT {
          MATCH (next:Claim {space: $space, id: f.successor}) USING INDEX SEEK next:Claim(space, id)
          RETURN next.episode AS episode
          UNION ALL
          MATCH (stop:Stop {space: $space, pair: c.pair}) USING INDEX SEEK stop:Stop(space, pair)
          WHERE f.valid_to IN [stop.valid_from, stop.period_end]
          RETURN stop.episode AS episode
        }) END
      }
    }
  }
} AS episodes
