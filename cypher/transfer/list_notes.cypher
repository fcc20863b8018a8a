// Up to $limit imported notes of $space after the counter's value $after, with the files that hold each,
// and whether a fact that it states has ended by $now.
// Notes are the episodes of the session $thread whose ids start with one of the $prefixes.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, seq)
WHERE e.space = $space AND e.thread = $thread AND e.seq > $after
  AND any(prefix IN $prefixes WHERE e.id STARTS WITH prefix)
WITH e ORDER BY e.space, e.thread, e.seq LIMIT $limit
RETURN e.seq AS seq, e.id AS id, coalesce([] + e.source, []) + coalesce(e.other_sources, []) AS sources,
       e.withdrawn_at IS NOT NULL AS withdrawn, e.blanked IS NOT NULL AS blanked,
       EXISTS {
         MATCH (e)-[:STATES]->(c:Claim {kind: 'assert'})
         MATCH ()-[f:FACT {space: $space, id: c.fact}]->() USING INDEX SEEK f:FACT(space, id)
         WHERE c.valid_to IS NULL AND f.valid_to <= $now
       } AS outdated
