// For each of $moves, what mentions the entity `from` also mentions the entity `to`.
CYPHER 25
UNWIND $moves AS move
MATCH (old:Entity {space: $space, id: move.from}) USING INDEX SEEK old:Entity(space, id)
MATCH (new:Entity {space: $space, id: move.to}) USING INDEX SEEK new:Entity(space, id)
MATCH (e:Episode)-[:MENTIONS]->(old)
MERGE (e)-[:MENTIONS {space: $space, namespace: $namespace}]->(new)
