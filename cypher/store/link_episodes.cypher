// Give each of the episodes $ids a NEXT edge from the one before it in its session.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
WITH e, e.thread AS thread, e.seq AS seq
CALL (thread, seq) {
  MATCH (before:Episode) USING INDEX SEEK before:Episode(space, thread, seq)
  WHERE before.space = $space AND before.thread = thread AND before.seq < seq
  RETURN before ORDER BY before.space DESC, before.thread DESC, before.seq DESC LIMIT 1
}
CREATE (before)-[:NEXT {space: $space, namespace: $namespace}]->(e)
