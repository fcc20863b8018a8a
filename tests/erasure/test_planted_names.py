"""A name is planted in every field that takes text, and then looked for in all that is stored."""

import json
import random
import re
import unicodedata

import pytest

from graphmem import NotFoundError, Policy, Schema
from graphmem.erasure import text_search

pytestmark = pytest.mark.usefixtures("cheap_vectors")

# Each name, and a mark that all its spellings and escapes share and that no other text has.
NAMES = [("Zorbia", "zorb"), ("Quizoë Strauß", "quizo"), ("Xylo-Ann O'Qux", "xylo"), ("Vyxen 田中", "vyxen")]
SPELLINGS = [str, str.upper, str.casefold, lambda name: unicodedata.normalize("NFD", name)]
FRAMES = ["{}", "for {}", "{}'s note", "({})", "hi\n{}\tbye", '"{}"', "about {} today"]


def plant(memory, script, folder, name, rng):
    def text():
        return rng.choice(FRAMES).format(rng.choice(SPELLINGS)(name))

    def metadata():
        return rng.choice([{"by": text()}, {text(): 1}, {"deep": [{"raw": json.dumps({"to": text()})}]}])

    def told(value, **more):
        return [{"subject": "Bo", "predicate": "owns", "object": value, **more}]

    def call(key):
        arguments = {"body": text()}
        function = {"name": "send", key: json.dumps(arguments) if key == "arguments" else arguments}
        return [{"role": "assistant", "content": None, "tool_calls": [function]}]

    def note():
        for path in (folder / f"{name}.md", folder / f"{name} copy.md"):
            path.write_text(f"# Repairs for {name}\n\nThe boiler was serviced.\n", "utf-8")
            memory.import_file(path)

    def corrected():
        said = memory.add("A lamp.", session=text(), metadata=metadata(), facts=told("lamp"))
        memory.correct(said.added[0].id, **rng.choice([{"valid_from": "2020-01-01"}, {"object": text()}]))

    def nicknamed():
        memory.add(script.say("Call her Wubble.", {"kind": "alias", "subject": name, "object": "Wubble"}))
        memory.add_fact("Wubble", "likes", "figs")

    def settings():
        rules = {"synonyms": [f"{name} a"], "inverse": f"{name} b", "opposite": f"{name} c"}
        memory.configure(
            schema=Schema(predicates={f"{name} plan": {"synonyms": ["scheme"]}, "tier": rules}),
            policy=Policy(entity_half_life_days={name: 5}, predicate_half_life_days={f"{name} plan": 5}),
        )
        memory.add_fact("Bo", "scheme", "gold")

    steps = [
        lambda: memory.add(text(), facts=[]),
        lambda: memory.add("Hello.", speaker=name, facts=told("harp")),
        lambda: memory.add("Hello.", speaker=f"{name} Support"),
        lambda: memory.add("A hat.", session=text(), facts=told("hat")),
        lambda: memory.add("A cap.", metadata=metadata(), facts=told("cap")),
        lambda: memory.add("Mine.", speaker=name, id=f"{name} 1"),
        lambda: memory.add("Allergic to nuts.", topic=text(), facts=[]),
        lambda: memory.update(memory.add(text(), facts=[]).episodes[0].id, "Edited.", facts=[]),
        lambda: memory.add("A thing.", facts=told(text())),
        lambda: memory.add(
            [{"role": name, "content": "Yes."}, {"role": "tool", "name": name, "content": "1"}]
        ),
        lambda: memory.add([{"role": "tool", "content": json.dumps({"from": text()})}]),
        lambda: memory.add(call("arguments")),
        lambda: memory.add(call("input")),
        lambda: memory.add_facts(told("pen", subject=text())),
        lambda: memory.add_facts(told("ink", predicate=text())),
        lambda: memory.add_facts(told("mug", scope=text())),
        lambda: memory.add_facts(told("jug", replaces=text())),
        lambda: memory.add_facts(told("rug", metadata=metadata(), id=text())),
        lambda: memory.end_fact(memory.add_facts(told(f"{name} map")).added[0].id),
        lambda: memory.alias("Borel", f"{name} Ltd"),
        lambda: memory.hold(memory.add_fact("Cy", "owns", "bell").added[0].id, text()),
        lambda: memory.hold(memory.add("Keep this.", session="kept").episodes[0].id, text()),
        lambda: memory.set_goals([text(), "bake"]),
        note,
        corrected,
        nicknamed,
        settings,
    ]
    for step in rng.sample(steps, len(steps)):
        step()


@pytest.mark.parametrize("seed", range(len(NAMES)))
def test_a_planted_name_is_in_no_property_and_no_export(
    scripted, script, stored_text, tmp_path, monkeypatch, seed
):
    name, mark = NAMES[seed]
    plant(scripted, script, tmp_path, name, random.Random(seed))
    scripted.consolidate()
    before = stored_text(scripted.namespace)

    rehearsal = scripted.forget_entity(name, dry_run=True)
    assert stored_text(scripted.namespace) == before
    monkeypatch.setattr(text_search, "_is_small", lambda view, with_claims: False)  # This time by index.
    report = scripted.forget_entity(name)
    assert rehearsal == report.model_copy(update={"dry_run": True})

    scripted.export_file(tmp_path / "export.jsonl")
    left = stored_text(scripted.namespace) + (tmp_path / "export.jsonl").read_text("utf-8").casefold()
    assert re.findall(rf".{{0,60}}(?:{mark}|wubble).{{0,60}}", left) == []
    assert report.still_mentioned_in == report.held == []
    assert {"hat", "cap", "rug", "bell"} <= {each.object for each in scripted.facts(include_archived=True)}
    assert scripted.check().problems == []
    with pytest.raises(NotFoundError):
        scripted.forget_entity(name)
