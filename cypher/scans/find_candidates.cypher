// In place of store/find_candidates while an index fails, with its parameters and its rows. The candidates are the
// $nearest to each of a lookup's `vectors`, by comparing it with every fact of $space, and the latest in its `slots`.
CYPHER 25
UNWIND $asked.lookups AS lookup
LET at = lookup.at
RETURN COLLECT {
  CALL (lookup, at) {
    UNWIND lookup.vectors AS probe
    CALL (probe, at) {
      MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
      WHERE f.space = $space AND f.id IS NOT NULL AND f.embedding IS NOT NULL
        AND f.valid_to > at AND (f.position <= at OR f.confirmed_at <= at)
      RETURN f, 2 * vector.similarity.cosine(f.embedding, probe) - 1 AS closeness ORDER BY closeness DESC LIMIT $nearest
    }
    RETURN f, closeness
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
