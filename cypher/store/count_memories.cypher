// How much the namespace $space holds at $now.
CYPHER 25
CALL () {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
  WHERE f.space = $space AND f.id IS NOT NULL
  RETURN {
    total: count(f), archived: count(f.archived_at), held: count(f.hold),
    pinned: count(CASE WHEN f.pinned THEN 1 END),
    current: count(CASE WHEN f.valid_from <= $now < f.valid_to AND NOT f.archived THEN 1 END)
  } AS facts
}
CALL () {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
  WHERE e.space = $space AND e.id IS NOT NULL
  RETURN {
    total: count(e), archived: count(e.archived_at), held: count(e.hold),
    pinned: count(CASE WHEN e.pinned THEN 1 END)
  } AS episodes
}
RETURN facts, episodes,
       COUNT { MATCH (e:Entity) WHERE e.space = $space AND e.id IS NOT NULL } AS entities,
       COUNT { MATCH (c:Claim) WHERE c.space = $space AND c.id IS NOT NULL } AS claims
