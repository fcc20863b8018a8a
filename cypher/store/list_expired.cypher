// Up to $limit memories of $space that were archived before $archived_before and recorded by $old_enough.
// A pin or a hold spares a memory, and a hold spares the fact's sources and the episode's facts too.
CYPHER 25
CALL () {
  MATCH ()-[m:FACT {space: $space, archived: true}]->() USING INDEX SEEK m:FACT(space, archived)
  WHERE NOT EXISTS {
    UNWIND m.episode_ids AS id
    MATCH (e:Episode {space: $space, id: id}) WHERE e.hold IS NOT NULL
  }
  RETURN m, 'facts' AS kind
  UNION ALL
  MATCH (m:Episode {space: $space, archived: true}) USING INDEX SEEK m:Episode(space, archived)
  WHERE NOT EXISTS {
    MATCH (m)-[:STATES]->(c:Claim)
    CALL (c) { MATCH ()-[f:FACT {space: $space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id) RETURN f }
    FILTER f.hold IS NOT NULL
    RETURN f
  }
  RETURN m, 'episodes' AS kind
}
FILTER m.archived_at < $archived_before AND m.recorded_at <= $old_enough AND NOT m.pinned AND m.hold IS NULL
RETURN m.id AS id, kind
LIMIT $limit
