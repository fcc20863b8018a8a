// The $limit facts and $limit episodes of $space that are nearest to $vector.
CYPHER 25
CALL () {
  MATCH ()-[f:FACT]->()
  SEARCH f IN (VECTOR INDEX graphmem_fact_vector FOR $vector WHERE f.space = $space LIMIT $limit) SCORE AS score
  RETURN f.id AS id, score
  UNION ALL
  MATCH (p:Passage)
  SEARCH p IN (VECTOR INDEX graphmem_passage_vector FOR $vector WHERE p.space = $space LIMIT $limit) SCORE AS score
  RETURN coalesce(p.id, head([(p)-[:PART_OF]->(e) | e.id])) AS id, score
}
RETURN id, max(score) AS score
ORDER BY score DESC
