// Wait until the indexes with these $names can be used, and record that the database has them.
CYPHER 25
CALL () {
  UNWIND $names AS name
  CALL db.awaitIndex(name, 600)
}
MATCH (g:GraphMem {id: 'graphmem'})
SET g.indexes = [name IN coalesce(g.indexes, []) WHERE NOT name IN $names] + $names
