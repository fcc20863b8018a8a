// For each of the facts $ids of $space: of the next $horizon episodes that may change a fact and were said after
// it, the $each that are nearest to it in meaning. None is one of the episodes $except.
CYPHER 25
UNWIND $ids AS id
MATCH ()-[f:FACT {space: $space, id: id}]->() USING INDEX SEEK f:FACT(space, id)
CALL (f) {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, may_change, at)
  WHERE e.space = $space AND e.may_change = true AND e.at > f.confirmed_at
  WITH e, f ORDER BY e.space, e.may_change, e.at LIMIT $horizon
  FILTER e.at <= f.valid_to AND NOT e.id IN $except
  RETURN e, vector.similarity.cosine(e.embedding, f.embedding) AS closeness ORDER BY closeness DESC LIMIT $each
}
RETURN e.id AS id, max(closeness) AS closeness
ORDER BY closeness DESC
