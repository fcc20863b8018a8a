// Give the episode $old of $space the id $new and the $position, in all that refers to it too.
CYPHER 25
MATCH (e:Episode {space: $space, id: $old}) USING INDEX SEEK e:Episode(space, id)
SET e.id = $new, e.position = $position
WITH e
CALL (e) {
  MATCH (e)-[:STATES]->(c:Claim)
  SET c.episode = $new
  WITH DISTINCT c.fact AS id
  MATCH ()-[f:FACT {space: $space, id: id}]->() USING INDEX SEEK f:FACT(space, id)
  SET f.episode_ids = [each IN f.episode_ids | CASE each WHEN $old THEN $new ELSE each END]
}
CALL (e) {
  MATCH (e)<-[:RESOLVED_THROUGH]-(c:Claim)
  SET c.resolved_through = [each IN c.resolved_through | CASE each WHEN $old THEN $new ELSE each END]
}
