// For each of the `seeds` of $asked, the later messages of people that are most like it: up to $limit by meaning and
// $limit by words. A seed is an episode's `id` and a Lucene query for its `words`. A message comes as its id, and if
// found by words with its score as a share of the best, which is mostly the seed's own.
// Each came over six hours after the seed, was said by $said_by, and is active unless $archived.
CYPHER 25
RETURN COLLECT {
  UNWIND $asked.seeds AS seed
  MATCH (first:Episode {space: $space, id: seed.id}) USING INDEX SEEK first:Episode(space, id)
  LET after = first.at + duration('PT6H'), vector = first.embedding
  LET worded = COLLECT {
    FILTER seed.words <> ''
    CALL db.index.fulltext.queryNodes('graphmem_episode_text', seed.words, {limit: 10 * $limit}) YIELD node AS e, score
    RETURN [e, score]
  }
  RETURN {id: seed.id, by_meaning: COLLECT {
    MATCH (p:Passage)
    SEARCH p IN (
      VECTOR INDEX graphmem_passage_vector FOR vector
      WHERE p.space = $space AND p.at > after AND p.at <= $said_by AND p.archived <= $archived LIMIT 5 * $limit
    ) SCORE AS score
    FILTER p.role = 'user'
    RETURN p.id ORDER BY score DESC LIMIT $limit
  }, by_words: COLLECT {
    UNWIND worded AS found
    LET e = found[0]
    FILTER e.space = $space AND e.at > after AND e.at <= $said_by AND e.archived <= $archived AND e.role = 'user'
    RETURN [e.id, found[1] / worded[0][1]] LIMIT $limit
  }}
} AS seeds
