// Up to $limit episodes of $space after $after. Each should have a vector of these $dimensions unless that is
// null, and follow the one before it in its session.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
WHERE e.space = $space AND e.id > $after
WITH e ORDER BY e.space, e.id LIMIT $limit
WITH e, e.thread AS thread, e.seq AS seq
RETURN e.id AS id, coalesce(size(e.embedding), -1) <> $dimensions AS unembedded, e.unread AS unread,
  thread IS NOT NULL AND [(before)-[:NEXT]->(e) | before] <> COLLECT {
    MATCH (before:Episode) USING INDEX SEEK before:Episode(space, thread, seq)
    WHERE before.space = $space AND before.thread = thread AND before.seq < seq
    RETURN before ORDER BY before.space DESC, before.thread DESC, before.seq DESC LIMIT 1
  } AS unlinked
