// Delete the NEXT edges that lead to the episodes $ids.
CYPHER 25
UNWIND $ids AS id
MATCH ()-[next:NEXT]->(e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
DELETE next
