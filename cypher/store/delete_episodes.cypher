// Delete the episodes $ids and their passages. Returns the episodes that followed them.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
WITH e, COLLECT { MATCH (e)-[:NEXT]->(next) RETURN next.id } AS followers,
     COLLECT { MATCH (p)-[:PART_OF]->(e) RETURN p } AS passages
FOREACH (node IN passages + [e] | DETACH DELETE node)
WITH followers
UNWIND followers AS id
RETURN id
