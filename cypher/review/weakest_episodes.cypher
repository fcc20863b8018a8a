// As weakest_facts, for episodes.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, archived, strength)
WHERE e.space = $space AND e.archived = $archived AND e.strength IS NOT NULL AND NOT e.pinned
WITH e ORDER BY e.space, e.archived, e.strength SKIP $offset LIMIT $limit
RETURN e.id AS id
