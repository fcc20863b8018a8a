// For each of the episodes of $space with the `ids` of $asked, where its first $limit claims stand in its text.
// A claim that has no place there comes as an empty list.
CYPHER 25
UNWIND $asked.ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
RETURN collect([id, COLLECT {
  MATCH (e)-[:STATES]->(c)
  RETURN coalesce(c.quote, c.span, []) LIMIT $limit
}]) AS episodes
