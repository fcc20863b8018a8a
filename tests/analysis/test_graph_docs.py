"""docs/graph.md and docs/analysts.md say what is there."""

import re
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

from graphmem import Keys, Policy
from graphmem.analysis.library import library
from graphmem.core.claims import LoggedClaim
from graphmem.ledger.entities import Entity
from graphmem.store.memories import require_memory

DOCS = Path(__file__).parents[2] / "docs"
BREAD = [
    "I feed my sourdough starter with rye flour every morning.",
    "My sourdough starter needs rye flour and warm water each day.",
    "The sourdough starter rises best on rye flour in a warm kitchen.",
]


def documented():
    """The names in each table's first column, by the labels in its heading or else by the heading.

    One table has a row for each of the other labels, with its properties in the second column.
    """
    names = defaultdict(set)
    for section in re.split(r"^##+ ", (DOCS / "graph.md").read_text("utf-8"), flags=re.MULTILINE):
        heading, _, body = section.partition("\n")
        if heading == "The other nodes":
            for label, cell in re.findall(r"^\| `(\w+)` \|(.+)", body, re.MULTILINE):
                names[label] |= set(re.findall(r"`(\w+)`", cell))
        first_cells = " ".join(re.findall(r"^\| (.+?) \|", body, re.MULTILINE))
        for owner in re.findall(r"`(\w+)`", heading) or [heading]:
            names[owner] |= set(re.findall(r"`(\w+)`", first_cells))
    return names


def test_every_stored_label_edge_and_property_is_documented(scripted, script, story, cypher):
    sister = {"subject": "user", "predicate": "has_sister", "object": "Bo"}
    stop = {"subject": "Bo", "predicate": "owns", "object": "kayak", "kind": "stop"}
    scripted.configure(policy=Policy(max_active=1000, forget_after_days=30))
    scripted.set_goals(["Bake better bread"])
    scripted.add(script.say("Bo is my sister.", sister), id="bo", session="monday")
    scripted.add(script.say("She sold the kayak.", stop | {"resolved_through": ["bo"]}), session="monday")
    scripted.add("A long document. " * 80)
    scripted.add_many({"content": text} for text in BREAD)
    scripted.hold(scripted.add_fact("we", "uses", "Hono", scope="edge", replaces="Koa").added[0].id, "audit")
    scripted.consolidate()
    scripted.forget(scripted.add(script.say("Never mind."), id="slip").episodes[0].id)
    with Keys() as keys:
        key = keys.create([scripted.namespace], expires_at="2999-01-01")
        keys.revoke(key.id)

    rows = cypher(
        "MATCH (n) WHERE n.namespace IN $names OR n:GraphMem OR (n:ApiKey AND n.id = $key) "
        "RETURN labels(n) AS owners, keys(n) AS keys "
        "UNION MATCH (n)-[r]->() WHERE n.namespace IN $names RETURN [type(r)] AS owners, keys(r) AS keys",
        names=[scripted.namespace, story.namespace],
        key=key.id,
    )
    docs = documented()
    assert {owner for row in rows for owner in row["owners"]} == docs["Labels"] | docs["Edges"]
    for row in rows:
        known = docs["On everything"].union(*(docs[owner] for owner in row["owners"]))
        assert set(row["keys"]) <= known, row["owners"]


def test_the_records_and_the_docs_have_the_same_properties(story):
    """This covers those that are stored only in rare states."""
    view, docs = story.memory._view(), documented()
    for owner, id in (("FACT", story.ids["Graz"]), ("Episode", "graz")):
        assert {*require_memory(view, id).properties(view.rules.policy, view.now), "embedding"} == docs[owner]
    assert {each.name for each in fields(LoggedClaim)} | {"pair", "subject_key", "object_key"} == docs[
        "Claim"
    ]
    assert {each.name for each in fields(Entity)} | {"strength", "access_count"} == docs["Entity"]


def test_the_guide_lists_each_query_with_its_parameters():
    guide = (DOCS / "analysts.md").read_text("utf-8")
    table = guide.partition("| To see |")[2].partition("\n\n")[0]
    for name, query in library().items():
        (shown,) = re.findall(rf"`{name}(?:\((.+?)\))?`", table)
        assert re.findall(r"\w+", shown) == [each.name for each in query.parameters]


def test_the_cypher_in_the_docs_finds_something(cypher, story):
    pages = "".join((DOCS / name).read_text("utf-8") for name in ("graph.md", "analysts.md"))
    examples = re.findall(r"```cypher\n(.+?)```", pages, re.DOTALL)
    assert [len(cypher(text, namespace=story.namespace)) for text in examples] == [1, 3, 6]
