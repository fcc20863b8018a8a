// Join each `episode` of $mentions to its `entities`.
CYPHER 25
UNWIND $mentions AS row
MATCH (e:Episode {space: $space, id: row.episode}) USING INDEX SEEK e:Episode(space, id)
WITH e, row, COLLECT { MATCH (e)-[:MENTIONS]->(known) RETURN known.id } AS known
UNWIND [id IN row.entities WHERE NOT id IN known] AS id
MATCH (entity:Entity {space: $space, id: id}) USING INDEX SEEK entity:Entity(space, id)
CREATE (e)-[:MENTIONS {space: $space, namespace: $namespace}]->(entity)
