// Up to $limit episodes of $space in the order they were said, from after the time $at and the counter's value $seq.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, at, seq)
WHERE e.space = $space AND e.at >= $at AND e.seq IS NOT NULL AND (e.at > $at OR e.seq > $seq)
RETURN e.id AS id
ORDER BY e.space, e.at, e.seq
LIMIT $limit
