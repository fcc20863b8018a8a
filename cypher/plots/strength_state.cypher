// The fact or episode $id of $namespace, with the state and the trace that its curve is drawn from.
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
CALL (n) {
  MATCH ()-[memory:FACT {space: n.space, id: $id}]->() RETURN memory
  UNION ALL
  MATCH (memory:Episode {space: n.space, id: $id}) RETURN memory
}
RETURN memory
