// Give the entities of $space that have the `old` one of each of the $keys the `new` one, unless an entity has that.
// Returns the pairs of which that is so.
CYPHER 25
UNWIND $keys AS row
LET taken = EXISTS { MATCH (e:Entity {space: $space, key: row.new}) USING INDEX SEEK e:Entity(space, key) }
CALL (row, taken) {
  MATCH (e:Entity {space: $space, key: row.old}) USING INDEX SEEK e:Entity(space, key)
  FILTER NOT taken
  SET e.key = row.new
}
FILTER taken
RETURN row.old AS old, row.new AS new
