// For each of the episodes $ids: the facts that its claims belong to, and whether one that it asserts has an end.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
RETURN id, [(e)-[:STATES]->(c) WHERE c.fact IS NOT NULL | c.kind + c.fact] AS facts, EXISTS {
  MATCH (e)-[:STATES]->(c {kind: 'assert'})
  // Outside a subquery, Neo4j may join each episode's claims with all of the namespace's facts.
  CALL (c) {
    MATCH ()-[f:FACT {space: $space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id)
    RETURN f
  }
  FILTER f.valid_to < $open AND (f.retracted OR NOT c.aside)
  RETURN f
} AS ends
