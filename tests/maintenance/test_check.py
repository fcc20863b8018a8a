import pytest

from graphmem.maintenance import check

FACT = "MATCH (s)-[f:FACT {namespace: $namespace}]->(o {name: 'Oslo'})"
DAMAGE = {
    "another valid_to": f"{FACT} SET f.valid_to = datetime('9999-12-31T00:00Z')",
    "missing fact": f"{FACT} DELETE f",
    "no claims give": f"{FACT} CREATE (s)-[g:FACT]->(o) SET g = f {{.*, id: 'copy'}}",
    "malformed edge": f"{FACT} CREATE (s)-[:FACT {{predicate: 'likes'}}]->(o)",
    "without a vector": f"{FACT} REMOVE f.embedding",
    "missing entity": "MATCH (e:Entity {namespace: $namespace, name: 'Oslo'}) DETACH DELETE e",
    "no claim names": f"{FACT} CREATE (x:Entity) SET x = o {{.*, id: 'x', key: 'x'}}",
    "without its edges": "MATCH (s:Slot {namespace: $namespace}) DETACH DELETE s",
    "out of sequence": "MATCH ({namespace: $namespace})-[next:NEXT]->() DELETE next",
    "another lane": f"{FACT} SET f.lane = '!'",
    "misplaced claim": "MATCH (c:Claim {namespace: $namespace}) SET c.lane = 'elsewhere'",
}


@pytest.mark.parametrize("batch", [1, check.BATCH])
@pytest.mark.parametrize("fault", DAMAGE)
def test_damage_is_found_and_repaired(memory, namespace, cypher, fault, batch, monkeypatch):
    monkeypatch.setattr(check, "BATCH", batch)
    memory.add("Ana lives in Oslo.", at="2025-12-01")
    memory.add("Ana lives in Lima.", at="2025-12-02")
    sound = memory.facts(include_history=True)
    assert memory.check().problems == []

    cypher(DAMAGE[fault], namespace=namespace)
    found = memory.check().problems
    assert any(fault in problem for problem in found), found
    assert memory.check().problems == found

    report = memory.check(repair=True)
    assert (report.problems, report.repaired) == ([], found)
    assert memory.facts(include_history=True) == sound
