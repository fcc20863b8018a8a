// Delete the entities of $space with these $ids.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Entity {space: $space, id: id}) USING INDEX SEEK e:Entity(space, id)
DETACH DELETE e
