// The ids of the episodes with a claim that was resolved through one of the episodes $ids.
CYPHER 25
UNWIND $ids AS id
MATCH (e:Episode {space: $space, id: id})<-[:RESOLVED_THROUGH]-(:Claim)<-[:STATES]-(later:Episode)
USING INDEX SEEK e:Episode(space, id)
RETURN DISTINCT later.id AS id
