// The episodes of $space that may answer a query, in one row. If $worded is 0, only the dated and those with ids.
// They are the $nearest to $vector, the $dated nearest among those said from `since` to `until`, the $worded best
// for the Lucene query `words`, those with the `ids`, a few that mention an entity with one of the `keys`, and the
// turns around the $leading ones of each kind. Each was said from `said_from` to `said_by`, was recorded by
// `known_at`, is active unless $archived, may meet the `needs`, and could have the $confidence.
// Its tags are given if $filtered.
// A text of more than $characters is given as the query's words that it holds: each of the `stems` is a word's start
// and the word. A fact has ended by `moment`.
// What is in backticks is a key of $asked: Neo4j would plan again for each size of a list or text parameter.
// Its times are in ISO 8601, since the driver is slow to write a datetime.
CYPHER 25
LET said_from = datetime($asked.said_from), said_by = datetime($asked.said_by),
    since = datetime($asked.since), until = datetime($asked.until),
    known_at = datetime($asked.known_at), moment = datetime($asked.moment)
// A FILTER would not spare these two searches: Neo4j applies it to what they find.
LET nearest = CASE WHEN $worded = 0 THEN [] ELSE COLLECT {
  MATCH (p:Passage)
  SEARCH p IN (
    VECTOR INDEX graphmem_passage_vector FOR $vector
    WHERE p.space = $space AND p.at <= said_by AND p.archived <= $archived LIMIT $nearest
  ) SCORE AS score
  RETURN p ORDER BY score DESC
} END
LET dated = CASE WHEN since >= until THEN [] ELSE COLLECT {
  MATCH (p:Passage)
  SEARCH p IN (
    VECTOR INDEX graphmem_passage_vector FOR $vector
    WHERE p.space = $space AND p.at >= since AND p.at < until AND p.archived <= $archived LIMIT $dated
  ) SCORE AS score
  RETURN p ORDER BY score DESC
} END
LET worded = COLLECT {
  FILTER $asked.words <> ''
  CALL db.index.fulltext.queryNodes('graphmem_episode_text', $asked.words, {limit: 4 * $worded}) YIELD node AS e
  FILTER e.space = $space AND e.archived <= $archived AND e.at <= said_by
  RETURN e LIMIT $worded
}
LET given = COLLECT {
  UNWIND $asked.ids AS id
  MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
  RETURN e
}
LET mentions = COLLECT {
  UNWIND $asked.keys AS key
  CALL (key) {
    MATCH (entity:Entity {space: $space, key: key}) USING INDEX SEEK entity:Entity(space, key)
    RETURN entity
    UNION
    MATCH (alias:Alias {space: $space, object_key: key}) USING INDEX SEEK alias:Alias(space, object_key)
    MATCH (entity:Entity {space: $space, id: alias.subject_id}) USING INDEX SEEK entity:Entity(space, id)
    RETURN entity
  }
  FILTER COUNT { (entity)<-[:MENTIONS]-() } <= $dated
  MATCH (entity)<-[:MENTIONS]-(e)
  RETURN e LIMIT $worded
}
LET around = COLLECT {
  UNWIND nearest[..$leading] + worded[..$leading] + dated[..$leading] AS e
  MATCH (e)-[:NEXT]-{1,2}(other)
  RETURN other
}
RETURN size(nearest) AS reached, COLLECT {
  UNWIND nearest + dated + worded + given + mentions + around AS p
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
