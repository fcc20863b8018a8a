// The ids of up to $limit facts of $space that are pinned or have the $importance, the pinned and the most
// important first, and of its pinned episodes. All are active unless $archived, have the $tags, and could have the
// $confidence. A fact began by $begun_by and ends after $ends_after; an episode was said by $said_by and
// recorded by $known_at. Each of the last three may be null.
CYPHER 25
RETURN COLLECT {
  UNWIND [true, false] AS pinned
  CALL (pinned) {
    MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, pinned, importance)
    WHERE f.space = $space AND f.pinned = pinned AND f.importance >= CASE WHEN pinned THEN 0.0 ELSE $importance END
      AND f.position <= $begun_by AND ($ends_after IS NULL OR f.valid_to > $ends_after)
      AND ($archived OR NOT f.archived) AND f.evidence * f.feedback >= $confidence
      AND ($tags = [] OR any(source IN f.tags WHERE all(tag IN $tags WHERE source CONTAINS tag)))
    RETURN f ORDER BY f.space DESC, f.pinned DESC, f.importance DESC LIMIT $limit
  }
  RETURN f.id
} AS facts, COLLECT {
  MATCH (e:Episode {space: $space, pinned: true}) USING INDEX SEEK e:Episode(space, pinned)
  WHERE ($said_by IS NULL OR e.at <= $said_by) AND ($known_at IS NULL OR e.recorded_at <= $known_at)
    AND ($archived OR NOT e.archived) AND all(tag IN $tags WHERE tag IN e.tags)
  RETURN e.id ORDER BY e.seq DESC LIMIT $limit
} AS episodes
