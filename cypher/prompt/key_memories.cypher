// The facts of $space that a prompt may show whatever its query, as ids and tags, and up to $limit pinned episodes.
// They are pinned, of the `categories`, vital, or have the $importance, and come in one list of up to $limit for each
// sort, so that no sort crowds out another. A vital fact is an instruction, a lasting note with the `vital_importance`,
// or has a predicate of `health` or of `instructions`.
// It looks at the $window most important facts above the default importance, and at $usual_window of the others.
// A fact began by $begun_by, and ends after $ends_after unless it is a task that is asked for. It is active unless
// $archived or it is an instruction. It could have the $confidence, and unless it is pinned the $likely, or if it is
// vital half of that. An episode was said by $said_by. Each was recorded by $known_at. Those two and $ends_after may be null.
// All may meet the `needs`, as in store/list_facts. What is in backticks is a key of $asked.
CYPHER 25
RETURN COLLECT {
  CALL () {
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, pinned, importance)
    WHERE f.space = $space AND f.pinned = true AND f.importance >= 0.0 AND ($known_at IS NULL OR f.recorded_at <= $known_at)
    RETURN f ORDER BY f.space DESC, f.pinned DESC, f.importance DESC LIMIT $window
    UNION ALL
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, pinned, importance)
    WHERE f.space = $space AND f.pinned = false AND f.importance > 0.5 AND ($known_at IS NULL OR f.recorded_at <= $known_at)
    RETURN f ORDER BY f.space DESC, f.pinned DESC, f.importance DESC LIMIT $window
    UNION ALL
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, pinned, importance)
    WHERE f.space = $space AND f.pinned = false AND f.importance <= 0.5 AND ($known_at IS NULL OR f.recorded_at <= $known_at)
    RETURN f ORDER BY f.space DESC, f.pinned DESC, f.importance DESC LIMIT $usual_window
  }
  LET wanted = coalesce(f.category IN $asked.categories, false), instruction = coalesce(f.category = 'instruction', false)
  LET vital = instruction OR f.predicate IN $asked.health + $asked.instructions
    OR coalesce(f.category = 'lasting' AND f.predicate = 'noted' AND f.importance >= $asked.vital_importance, false)
  FILTER (f.pinned OR wanted OR vital OR f.importance >= $importance) AND f.position <= $begun_by
    AND ($ends_after IS NULL OR f.valid_to > $ends_after OR (wanted AND f.category = 'task' AND NOT f.retracted))
    AND ($archived OR NOT f.archived OR (instruction AND f.fused_into IS NULL))
    AND f.evidence * f.feedback >= CASE WHEN f.pinned THEN $confidence WHEN vital THEN $likely / 2 ELSE $likely END
    AND all(need IN $asked.needs WHERE any(source IN f.tags WHERE any(tag IN need.tags WHERE source CONTAINS tag))
      OR f.metadata CONTAINS need.listed OR size(f.tags) > 1)
  WITH f, vital ORDER BY f.valid_to DESC, f.importance DESC, f.confirmed_at DESC
  WITH [f.pinned, vital, f.category, f.predicate IN $asked.instructions] AS sort, collect([f.id, f.tags]) AS facts
  RETURN facts[..$limit]
} AS facts, COLLECT {
  MATCH (e:Episode {space: $space, pinned: true}) USING INDEX SEEK e:Episode(space, pinned)
  WHERE ($said_by IS NULL OR e.at <= $said_by) AND ($known_at IS NULL OR e.recorded_at <= $known_at)
    AND ($archived OR NOT e.archived) AND NOT coalesce(e.withdrawn_at <= coalesce($said_by, e.withdrawn_at), false)
    AND all(need IN $asked.needs WHERE any(tag IN need.tags WHERE tag IN e.tags) OR e.metadata CONTAINS need.listed)
  RETURN e.id ORDER BY e.seq DESC LIMIT $limit
} AS episodes
