// The insights of $space that are drawn from any of the memories $ids.
CYPHER 25
MATCH (e:Insight {space: $space})
WHERE any(id IN e.sources WHERE id IN $ids)
RETURN e.id AS id, e.sources AS sources
