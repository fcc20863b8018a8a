// The seconds east of UTC at which the latest person in $space spoke. An assistant's clock may be another.
CYPHER 25
RETURN head(COLLECT {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, seq)
  WHERE e.space = $space AND e.seq >= 0
  WITH e ORDER BY e.space DESC, e.seq DESC LIMIT 20
  FILTER e.role = 'user'
  RETURN e.utc_offset
}) AS utc_offset
