// The facts and the episodes of $space whose ids are the `facts` and the `episodes` of $asked, in that order.
// The driver reads a time much faster as a string.
CYPHER 25
RETURN COLLECT {
  UNWIND $asked.facts AS id
  MATCH (s)-[f:FACT {space: $space, id: id}]->(o) USING INDEX SEEK f:FACT(space, id)
  RETURN f {
    .*, embedding: null, subject: s.name, object: o.name, subject_id: s.id, object_id: o.id,
    valid_from: toString(f.valid_from), valid_to: toString(f.valid_to),
    position: toString(f.position), recorded_at: toString(f.recorded_at), confirmed_at: toString(f.confirmed_at),
    strength_since: toString(f.strength_since), last_accessed: toString(f.last_accessed),
    boosted_at: toString(f.boosted_at),
    superseded_by: CASE WHEN f.successor IS NOT NULL THEN head(COLLECT {
      MATCH (next:Claim {space: $space, id: f.successor}) USING INDEX SEEK next:Claim(space, id)
      RETURN next.fact
    }) END,
    words: head(COLLECT {
      FILTER f.quote IS NOT NULL
      MATCH (said:Episode {space: $space, id: f.episode_ids[0]}) USING INDEX SEEK said:Episode(space, id)
      RETURN substring(said.text, f.quote[0], f.quote[1] - f.quote[0])
    }),
    fused_sources: COLLECT {
      MATCH ()-[duplicate:FACT {space: $space, fused_into: id}]->() USING INDEX SEEK duplicate:FACT(space, fused_into)
      UNWIND duplicate.episode_ids AS episode
      RETURN episode
    }
  }
} AS facts, COLLECT {
  UNWIND $asked.episodes AS id
  MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
  RETURN e {
    .*, embedding: null, at: toString(e.at), recorded_at: toString(e.recorded_at),
    strength_since: toString(e.strength_since), last_accessed: toString(e.last_accessed),
    boosted_at: toString(e.boosted_at)
  }
} AS episodes
