// The episodes of $space that come next in their session after one of $ids, and are not among $ids.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
WITH e.thread AS thread, e.seq AS seq
CALL (thread, seq) {
  MATCH (next:Episode) USING INDEX SEEK next:Episode(space, thread, seq)
  WHERE next.space = $space AND next.thread = thread AND next.seq > seq
  RETURN next ORDER BY next.space, next.thread, next.seq LIMIT 1
}
FILTER NOT next.id IN $ids
RETURN next.id AS id
