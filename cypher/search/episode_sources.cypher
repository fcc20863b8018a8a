// What a filter looks at, for the episodes of $space with the `ids` of $asked.
CYPHER 25
UNWIND $asked.ids AS id
MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
RETURN collect([id, toString(e.at), e.tags, e.metadata, e.speaker, e.session]) AS sources
