// For each of the episodes $ids of $space, the entities that it mentions.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
RETURN id, COLLECT { MATCH (e)-[:MENTIONS]->(entity) RETURN entity.id ORDER BY entity.id } AS entities
