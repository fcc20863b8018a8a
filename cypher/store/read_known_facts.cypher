// An extractor's `Context.facts`: the latest $per_speaker facts on each name key in $speakers, up to $per_name
// facts around each of the $keys, and the $latest facts of all. `current` is as of $now.
CYPHER 25
RETURN COLLECT {
  CALL () {
    UNWIND $speakers AS key
    MATCH (e:Entity {space: $space, key: key}) USING INDEX SEEK e:Entity(space, key)
    WITH e.id AS subject
    CALL (subject) {
      MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, subject_id, id)
      WHERE f.space = $space AND f.subject_id = subject AND f.id > ''
      RETURN f ORDER BY f.space DESC, f.subject_id DESC, f.id DESC LIMIT $per_speaker
    }
    RETURN f
    UNION
    UNWIND $keys AS key
    MATCH (e:Entity {space: $space, key: key}) USING INDEX SEEK e:Entity(space, key)
    CALL (e) {
      MATCH (e)-[f:FACT]-()
      RETURN f LIMIT $per_name
    }
    RETURN f
    UNION
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
    WHERE f.space = $space AND f.id > ''
    RETURN f ORDER BY f.space DESC, f.id DESC LIMIT $latest
  }
  FILTER NOT f.retracted
  LET words = head(COLLECT {
    FILTER f.quote IS NOT NULL
    MATCH (said:Episode {space: $space, id: f.episode_ids[0]}) USING INDEX SEEK said:Episode(space, id)
    RETURN substring(said.text, f.quote[0], f.quote[1] - f.quote[0])
  })
  RETURN [startNode(f).name, f.predicate, endNode(f).name, f.scope, f.valid_to > $now, f.episode_ids[-8..], f.id,
          toString(f.valid_from), null, words, f.category]
  ORDER BY f.confirmed_at, f.id
} AS facts
