// The ids of the episodes of $space on which the extractor failed.
CYPHER 25
MATCH (e:Episode {space: $space, unread: true}) USING INDEX SEEK e:Episode(space, unread)
RETURN e.id AS id
ORDER BY e.seq
