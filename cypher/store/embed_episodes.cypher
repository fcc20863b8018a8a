// Replace the vectors of $episodes. The first of `embeddings` is the episode's own, and each further one
// belongs to a passage of a long text.
CYPHER 25
UNWIND $episodes AS row
MATCH (e:Episode {space: $space, id: row.id}) USING INDEX SEEK e:Episode(space, id)
CALL (e) {
  MATCH (old)-[:PART_OF]->(e)
  DETACH DELETE old
}
CALL db.create.setNodeVectorProperty(e, 'embedding', row.embeddings[0])
UNWIND range(1, size(row.embeddings) - 1) AS part
CREATE (p:Passage {space: $space, namespace: $namespace, part: part, at: e.at, archived: e.archived})
CREATE (p)-[:PART_OF {space: $space, namespace: $namespace}]->(e)
WITH p, row, part
CALL db.create.setNodeVectorProperty(p, 'embedding', row.embeddings[part])
