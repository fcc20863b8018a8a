// The last $turns episodes before the counter's value $before in each of the $threads, each cut to its last
// $characters; and whether an episode that may change a fact was said after $earliest.
CYPHER 25
RETURN COLLECT {
  UNWIND $threads AS thread
  CALL (thread) {
    MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, seq)
    WHERE e.space = $space AND e.thread = thread AND e.seq < $before
    RETURN e ORDER BY e.space DESC, e.thread DESC, e.seq DESC LIMIT $turns
  }
  RETURN [e.id, right(e.text, $characters), toString(e.at), e.speaker, e.role, e.session] ORDER BY e.seq
} AS recent, EXISTS {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, may_change, at)
  WHERE e.space = $space AND e.may_change = true AND e.at > $earliest
} AS late
