// Delete the edges from each `episode` of $mentions to its `entities`.
CYPHER 25
UNWIND $mentions AS row
MATCH (e:Episode {space: $space, id: row.episode})-[m:MENTIONS]->(entity) USING INDEX SEEK e:Episode(space, id)
WHERE entity.id IN row.entities
DELETE m
