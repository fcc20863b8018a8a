// For each of the $places in $space, which is a `thread`, a time `at` and a counter's value `seq`: the last $turns
// episodes before it, each cut to its last $characters, and the place of the next one that is not among $except.
// An updated episode stands where its first text stood.
// Also whether an episode that may change a fact was said after $earliest.
CYPHER 25
RETURN COLLECT {
  UNWIND $places AS place
  WITH place.thread AS thread, place.at AS at, place.seq AS seq
  // Episodes of the same time are looked up apart from the others, so that each look-up is one range of the index.
  LET before = COLLECT {
    MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, at, seq)
    WHERE e.space = $space AND e.thread = thread AND e.at = at AND e.seq < seq AND e.edited IS NULL
    RETURN e ORDER BY e.space DESC, e.thread DESC, e.at DESC, e.seq DESC LIMIT $turns
  } + COLLECT {
    MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, at, seq)
    WHERE e.space = $space AND e.thread = thread AND e.at < at AND e.seq IS NOT NULL AND e.edited IS NULL
    RETURN e ORDER BY e.space DESC, e.thread DESC, e.at DESC, e.seq DESC LIMIT $turns
  }
  LET after = COLLECT {
    MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, at, seq)
    WHERE e.space = $space AND e.thread = thread AND e.at = at AND e.seq > seq
      AND e.edited IS NULL AND NOT e.id IN $except
    RETURN [toString(e.at), e.seq] ORDER BY e.space, e.thread, e.at, e.seq LIMIT 1
  } + COLLECT {
    MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, at, seq)
    WHERE e.space = $space AND e.thread = thread AND e.at > at AND e.seq IS NOT NULL
      AND e.edited IS NULL AND NOT e.id IN $except
    RETURN [toString(e.at), e.seq] ORDER BY e.space, e.thread, e.at, e.seq LIMIT 1
  }
  RETURN {next: head(after), before: COLLECT {
    UNWIND before[..$turns] AS first
    OPTIONAL MATCH (current:Episode {space: $space, id: first.replaced_by}) USING INDEX SEEK current:Episode(space, id)
    LET e = coalesce(current, first)
    RETURN [toString(first.at), first.seq, e.id, right(e.text, $characters), e.speaker, e.role]
  }}
} AS places, EXISTS {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, may_change, at)
  WHERE e.space = $space AND e.may_change = true AND e.at > $earliest
} AS late
