// The alias claims of $space that have one of the name $keys on either side.
CYPHER 25
CALL () {
  UNWIND $keys AS key
  MATCH (c:Alias {space: $space, subject_key: key}) USING INDEX SEEK c:Alias(space, subject_key)
  RETURN c
  UNION
  UNWIND $keys AS key
  MATCH (c:Alias {space: $space, object_key: key}) USING INDEX SEEK c:Alias(space, object_key)
  RETURN c
}
RETURN collect(c {.*, valid_from: toString(c.valid_from), said_at: toString(c.said_at),
                  recorded_at: toString(c.recorded_at)}) AS claims
