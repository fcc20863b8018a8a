// Up to $limit facts of $space that are pinned or have the $importance, and its pinned episodes, as ids and tags.
// Of the $window most important, the pinned come first, then those with one of the `vital` predicates, then the rest.
// All are active unless $archived, may meet the `needs` (see search/facts), and could have the $confidence; a fact
// that is not pinned also the $likely. A fact began by $begun_by and ends after $ends_after; an episode was said by
// $said_by and recorded by $known_at. Each of the last three may be null.
CYPHER 25
RETURN COLLECT {
  UNWIND [true, false] AS pinned
  CALL (pinned) {
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, pinned, importance)
    WHERE f.space = $space AND f.pinned = pinned AND f.importance >= CASE WHEN pinned THEN 0.0 ELSE $importance END
      AND f.position <= $begun_by AND ($ends_after IS NULL OR f.valid_to > $ends_after)
      AND ($archived OR NOT f.archived) AND f.evidence * f.feedback >= CASE WHEN pinned THEN $confidence ELSE $likely END
      AND all(need IN $asked.needs WHERE any(source IN f.tags WHERE any(tag IN need.tags WHERE source CONTAINS tag))
        OR f.metadata CONTAINS need.listed OR size(f.tags) > 1)
    RETURN f ORDER BY f.space DESC, f.pinned DESC, f.importance DESC LIMIT $window
  }
  RETURN [f.id, f.tags] ORDER BY pinned DESC, f.predicate IN $asked.vital DESC, f.importance DESC LIMIT $limit
} AS facts, COLLECT {
  MATCH (e:Episode {space: $space, pinned: true}) USING INDEX SEEK e:Episode(space, pinned)
  WHERE ($said_by IS NULL OR e.at <= $said_by) AND ($known_at IS NULL OR e.recorded_at <= $known_at)
    AND ($archived OR NOT e.archived) AND NOT coalesce(e.withdrawn_at <= coalesce($said_by, e.withdrawn_at), false)
    AND all(need IN $asked.needs WHERE any(tag IN need.tags WHERE tag IN e.tags) OR e.metadata CONTAINS need.listed)
  RETURN e.id ORDER BY e.seq DESC LIMIT $limit
} AS episodes
