// How many episodes of $space no extractor of this $kind has read, or with $force any, but for those read by $told.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
WHERE e.space = $space AND e.id IS NOT NULL
  AND e.sources IS NULL AND e.hold IS NULL AND e.withdrawn_at IS NULL AND coalesce(e.read_by, '') <> $told
  AND ($force OR coalesce(e.unread, false) OR split(coalesce(e.read_by, ''), '/')[0] <> $kind)
RETURN count(e) AS episodes
