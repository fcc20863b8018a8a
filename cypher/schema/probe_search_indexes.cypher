// Ask each search index about the namespace $space and a $vector, to see whether it answers.
CYPHER 25
RETURN COUNT {
  MATCH ()-[f:FACT]->()
  SEARCH f IN (VECTOR INDEX graphmem_fact_vector FOR $vector WHERE f.space = $space LIMIT 50)
  RETURN f
} + COUNT {
  MATCH (p:Passage)
  SEARCH p IN (VECTOR INDEX graphmem_passage_vector FOR $vector WHERE p.space = $space LIMIT 50)
  RETURN p
} + COUNT {
  CALL db.index.fulltext.queryRelationships('graphmem_fact_text', 'space:' + $space, {limit: 1}) YIELD score
  RETURN score
} + COUNT {
  CALL db.index.fulltext.queryNodes('graphmem_episode_text', 'space:' + $space, {limit: 1}) YIELD score
  RETURN score
} + COUNT {
  CALL db.index.fulltext.queryNodes('graphmem_any_text', 'space:' + $space, {limit: 1}) YIELD score
  RETURN score
} + COUNT {
  CALL db.index.fulltext.queryRelationships('graphmem_hold_text', 'hold:/.+/', {limit: 1}) YIELD score
  RETURN score
} AS found
