// The $limit latest of the best matches for the Lucene query `words` among what people said in $space after
// $after and by $said_by. Each was recorded by $known_at, may meet the `needs`, and has at most $characters.
// The archive counts: a fact may outlast the message that doubts it.
CYPHER 25
RETURN COLLECT {
  CALL db.index.fulltext.queryNodes('graphmem_episode_text', $asked.words, {limit: 8 * $limit}) YIELD node AS e
  FILTER e.space = $space AND e.at > $after AND e.at <= $said_by AND e.recorded_at <= $known_at AND e.role = 'user'
    AND e.withdrawn_at IS NULL AND size(e.text) <= $characters
    AND all(need IN $asked.needs WHERE any(tag IN need.tags WHERE tag IN e.tags) OR e.metadata CONTAINS need.listed)
  RETURN [e.id, e.text, e.speaker, e.at.epochSeconds] ORDER BY e.at DESC LIMIT $limit
} AS messages
