// Delete the slots with these $ids that no claim is on.
CYPHER 25
UNWIND $ids AS id
MATCH (s:Slot {space: $space, id: id}) USING INDEX SEEK s:Slot(space, id)
WHERE NOT EXISTS { (s)<-[:ON]-() }
DELETE s
