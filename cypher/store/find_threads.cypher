// Those of the session keys $threads that an episode of $space has.
CYPHER 25
UNWIND $threads AS thread
FILTER EXISTS {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, seq)
  WHERE e.space = $space AND e.thread = thread AND e.seq IS NOT NULL
}
RETURN thread
