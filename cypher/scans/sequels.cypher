// In place of prompt/sequels while an index fails, with its parameters and its row. It compares each seed with
// every later message of $space, and finds none by words.
CYPHER 25
RETURN COLLECT {
  UNWIND $asked.seeds AS seed
  MATCH (first:Episode {space: $space, id: seed.id}) USING INDEX SEEK first:Episode(space, id)
  LET after = first.at + duration('PT6H'), vector = first.embedding
  RETURN {id: seed.id, by_words: [], by_meaning: COLLECT {
    MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
    WHERE e.space = $space AND e.id IS NOT NULL AND e.embedding IS NOT NULL AND e.role = 'user'
      AND after < e.at <= $said_by AND e.archived <= $archived
    LET similarity = vector.similarity.cosine(e.embedding, vector)
    RETURN e.id ORDER BY similarity DESC LIMIT $limit
  }}
} AS seeds
