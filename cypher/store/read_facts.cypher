// The facts of $space with these $ids.
CYPHER 25
UNWIND $ids AS id
MATCH (s)-[f:FACT {space: $space, id: id}]->(o) USING INDEX SEEK f:FACT(space, id)
OPTIONAL MATCH (next:Claim {space: $space, id: f.successor}) USING INDEX SEEK next:Claim(space, id)
// The driver reads a time much faster as a string.
RETURN collect(f {
  .*, embedding: null, subject: s.name, object: o.name, subject_id: s.id, object_id: o.id,
  superseded_by: next.fact, valid_from: toString(f.valid_from), valid_to: toString(f.valid_to),
  position: toString(f.position), recorded_at: toString(f.recorded_at), confirmed_at: toString(f.confirmed_at),
  strength_since: toString(f.strength_since), last_accessed: toString(f.last_accessed),
  boosted_at: toString(f.boosted_at),
  fused_sources: COLLECT {
    MATCH ()-[duplicate:FACT {space: $space, fused_into: id}]->() USING INDEX SEEK duplicate:FACT(space, fused_into)
    UNWIND duplicate.episode_ids AS episode
    RETURN episode
  }
}) AS facts
