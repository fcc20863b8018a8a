// The entities of $space that have one of the name $keys or one of the $ids.
CYPHER 25
CALL () {
  UNWIND $keys AS key
  MATCH (e:Entity {space: $space, key: key}) USING INDEX SEEK e:Entity(space, key)
  RETURN e
  UNION
  UNWIND $ids AS id
  MATCH (e:Entity {space: $space, id: id}) USING INDEX SEEK e:Entity(space, id)
  RETURN e
}
RETURN collect(e {.id, .key, .name, .kind, .aliases, .named_by}) AS entities
