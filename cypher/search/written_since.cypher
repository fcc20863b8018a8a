// If the counter of $space has passed $counter: its value, the episodes since then with their numbers, and the
// facts from the id $first_fact on. A fact's id starts with the counter's value, so ids are in order.
CYPHER 25
MATCH (n:Namespace {space: $space})
WHERE n.counter > $counter
RETURN n.counter AS counter, COLLECT {
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, seq)
  WHERE e.space = $space AND e.seq > $counter
  RETURN [e.seq, e.id]
} AS episodes, COLLECT {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
  WHERE f.space = $space AND f.id >= $first_fact
  RETURN f.id
} AS facts
