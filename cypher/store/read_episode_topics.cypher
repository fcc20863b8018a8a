// For each of the episodes $ids, the names that it mentions and the predicates that it states.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
RETURN id, [(e)-[:MENTIONS]->(entity) | entity.name] AS names,
       [(e)-[:STATES]->(c) WHERE c.predicate IS NOT NULL | c.predicate] AS predicates
