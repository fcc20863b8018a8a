// For each of the $asked.lookups, the facts of $space that a message said `at` a time may bear on: the $nearest
// to each of its `vectors`, the $each best for its Lucene query `words`, the $each latest in each of its `slots`,
// and $each on every entity that has one of its `keys` or begins with it. All had been said and had not ended.
// Every step is bounded, so the cost does not grow with the namespace.
CYPHER 25
UNWIND $asked.lookups AS lookup
LET at = lookup.at
RETURN COLLECT {
  CALL (lookup, at) {
    UNWIND lookup.vectors AS probe
    LET close = COLLECT {
      MATCH ()-[f:FACT]->()
      SEARCH f IN (VECTOR INDEX graphmem_fact_vector FOR probe WHERE f.space = $space LIMIT 3 * $nearest) SCORE AS score
      RETURN {f: f, score: score}
    }
    LET timely = [each IN close WHERE each.f.valid_to > at AND (each.f.position <= at OR each.f.confirmed_at <= at)]
    // As in search/facts, the index filters on time only if too few of those are left.
    LET found = CASE WHEN size(timely) >= $nearest OR size(close) < 3 * $nearest THEN timely ELSE COLLECT {
      MATCH ()-[f:FACT]->()
      SEARCH f IN (
        VECTOR INDEX graphmem_fact_vector FOR probe
        WHERE f.space = $space AND f.valid_to > at
        LIMIT 3 * $nearest
      ) SCORE AS score
      FILTER f.position <= at OR f.confirmed_at <= at
      RETURN {f: f, score: score}
    } END
    CALL (found) {
      UNWIND found AS each
      RETURN each.f AS f, 2 * each.score - 1 AS closeness ORDER BY closeness DESC LIMIT $nearest
    }
    RETURN f, closeness
    UNION ALL
    FILTER lookup.words <> ''
    CALL db.index.fulltext.queryRelationships('graphmem_fact_text', lookup.words, {limit: 12 * $each})
    YIELD relationship AS f
    FILTER f.space = $space AND f.valid_to > at AND (f.position <= at OR f.confirmed_at <= at)
    RETURN f, null AS closeness LIMIT 2 * $each
    UNION ALL
    UNWIND lookup.slots AS slot
    MATCH (e:Entity {space: $space, key: slot[0]}) USING INDEX SEEK e:Entity(space, key)
    WITH at, e.id AS subject, slot[1] AS predicate
    CALL (at, subject, predicate) {
      MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, subject_id, predicate, position)
      WHERE f.space = $space AND f.subject_id = subject AND f.predicate = predicate AND f.position <= at
      WITH f ORDER BY f.space DESC, f.subject_id DESC, f.predicate DESC, f.position DESC LIMIT 8 * $each
      FILTER f.valid_to > at
      RETURN f LIMIT $each
    }
    RETURN f, null AS closeness
    UNION ALL
    UNWIND lookup.keys AS key
    CALL (key) {
      MATCH (e:Entity) USING INDEX SEEK e:Entity(space, key)
      WHERE e.space = $space AND e.key >= key AND e.key < key + '!'
      RETURN e LIMIT 4
    }
    CALL (e, at) {
      MATCH (e)-[f:FACT]-()
      WITH f LIMIT 8 * $each
      FILTER f.valid_to > at AND (f.position <= at OR f.confirmed_at <= at)
      RETURN f LIMIT $each
    }
    RETURN f, null AS closeness
  }
  WITH f, max(closeness) AS closeness
  FILTER NOT f.retracted
  LET words = head(COLLECT {
    FILTER f.quote IS NOT NULL
    MATCH (said:Episode {space: $space, id: f.episode_ids[0]}) USING INDEX SEEK said:Episode(space, id)
    RETURN substring(said.text, f.quote[0], f.quote[1] - f.quote[0])
  })
  RETURN [startNode(f).name, f.predicate, endNode(f).name, f.scope, true, f.episode_ids[-8..], f.id,
          toString(f.valid_from), closeness, words, f.category]
  ORDER BY f.position, f.id
} AS facts
