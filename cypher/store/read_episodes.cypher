// The episodes of $space with these $ids.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
// The driver reads a time much faster as a string.
RETURN collect(e {
  .*, embedding: null, at: toString(e.at), recorded_at: toString(e.recorded_at),
  strength_since: toString(e.strength_since), last_accessed: toString(e.last_accessed),
  boosted_at: toString(e.boosted_at)
}) AS episodes
