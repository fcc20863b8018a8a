// Set the given properties on each of $episodes, which has its `id` and its `changes`.
CYPHER 25
UNWIND $episodes AS row
MATCH (e:Episode {space: $space, id: row.id}) USING INDEX SEEK e:Episode(space, id)
SET e += row.changes
WITH e, row
MATCH (p)-[:PART_OF]->(e)
WHERE row.changes.archived IS NOT NULL
SET p.archived = row.changes.archived
