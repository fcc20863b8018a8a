// Which of the $digests are those of ids that were erased from $space.
CYPHER 25
UNWIND $digests AS id
MATCH (e:Erased {space: $space, id: id}) USING INDEX SEEK e:Erased(space, id)
RETURN id
