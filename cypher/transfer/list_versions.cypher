// The earlier texts of the episode $id of $space. They are in its session.
CYPHER 25
MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, seq)
WHERE e.space = $space AND e.thread = $thread AND e.seq < $seq AND e.replaced_by = $id
RETURN e.id AS id ORDER BY e.seq
