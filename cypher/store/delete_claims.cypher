// Delete the claims of $space with these $ids.
CYPHER 25
UNWIND $ids AS id
MATCH (c:Claim {space: $space, id: id}) USING INDEX SEEK c:Claim(space, id)
DETACH DELETE c
