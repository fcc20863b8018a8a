// Up to $limit follow claims of $space, latest first, each with the active fact that it may have changed. That fact
// still holds at $now, and nobody has said it again since. With an $id, only that claim.
CYPHER 25
MATCH (c:Claim) USING INDEX SEEK c:Claim(space, kind, said_at)
WHERE c.space = $space AND c.kind = 'follow' AND c.said_at IS NOT NULL
WITH c ORDER BY c.space DESC, c.kind DESC, c.said_at DESC
CALL (c) {
  MATCH (said:Claim {space: $space, pair: c.pair}) USING INDEX SEEK said:Claim(space, pair, valid_from)
  WHERE said.valid_from IS NOT NULL AND c.retraction IS NULL
    AND said.kind = 'assert' AND said.predicate = c.predicate AND c.scope_key IN ['', said.scope_key]
    AND (said.subject_id = c.subject_id OR size(said.slots) = 2) AND ($id IS NULL OR c.id = $id)
  // As one pattern with the above, the planner may go through all facts for each claim.
  CALL (said) {
    MATCH ()-[f:FACT {space: $space, id: said.fact}]->() USING INDEX SEEK f:FACT(space, id)
    RETURN f LIMIT 1
  }
  FILTER f.valid_to > $now AND f.valid_to > c.valid_from AND f.confirmed_at <= c.said_at
    AND NOT f.retracted AND NOT f.archived
  RETURN f.id AS fact LIMIT 1
}
RETURN c.id AS claim, fact
LIMIT $limit
