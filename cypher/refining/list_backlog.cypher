// Up to $limit episodes of $space in the order they were said, from after the time $at and the counter's value $seq.
// They are those that no extractor of this $kind has read, or with $force any, but none that was read by $told.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, at, seq)
WHERE e.space = $space AND e.at >= $at AND e.seq IS NOT NULL AND (e.at > $at OR e.seq > $seq)
  AND e.sources IS NULL AND e.hold IS NULL AND e.withdrawn_at IS NULL AND coalesce(e.read_by, '') <> $told
  AND ($force OR coalesce(e.unread, false) OR split(coalesce(e.read_by, ''), '/')[0] <> $kind)
RETURN e.id AS id
ORDER BY e.space, e.at, e.seq
LIMIT $limit
