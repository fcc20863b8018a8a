"""In a large namespace an erasure looks for names by index, and finds all that reading everything would."""

import html
import json
import random
import sys
import unicodedata
from urllib.parse import quote

import pytest

from graphmem import Memory
from graphmem.erasure import text_search
from graphmem.erasure.entity_names import EntityNames
from graphmem.ledger.entities import Aliases
from graphmem.store import fallback
from graphmem.store.connection import Connection
from graphmem.text.folding import fold

pytestmark = pytest.mark.usefixtures("cheap_vectors")

NAMES = [
    "Will",
    "Zoë Strauß",
    "I\u015f\u0131k",
    "Σοφίας",
    "Йозеф",
    "田中",
    "किरण",
    "order 66",
    "C++",
    "a/b",
    "[x]",
    "🦊",
]
SPELLINGS = [
    str,
    str.upper,
    str.casefold,
    quote,
    json.dumps,
    "\u00ad".join,
    lambda name: html.escape(name).encode("ascii", "xmlcharrefreplace").decode(),
    lambda name: "".join(f"%{byte:02x}" for byte in name.encode()),
    lambda name: unicodedata.normalize("NFD", name),
    lambda name: name.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)}),
    lambda name: name.replace("i", "í").replace("o", "Ó").replace("st", "\ufb06"),
    lambda name: name.replace(" ", "_"),
    lambda name: name.replace(" ", "\n"),
]
# The last two put the name across the place where the index cuts a long token.
FRAMES = ["{}", "ask {} now", "“{}’s”", "sendTo{}Now", "{}88", "." * 253 + "{}", "🙂" * 127 + "{}"]  # noqa: RUF001


@pytest.fixture(autouse=True)
def by_index(monkeypatch):
    monkeypatch.setattr(text_search, "FEW_RECORDS", 0)
    monkeypatch.setattr(text_search, "_SMALL_SHARE", 0)


@pytest.mark.parametrize("fields", text_search.SEARCHED, ids=["episodes", "claims"])
def test_no_spelling_in_any_field_is_missed(memory, cypher, caplog, fields):
    view, rng = memory._space.view(), random.Random(0)
    label = "Episode" if "text" in fields else "Claim"
    texts = [frame.format(spell(name)) for name in NAMES for spell in SPELLINGS for frame in FRAMES]
    rows = []
    for number, text in enumerate(texts):
        field = rng.choice(fields)
        value = {"id": f"{text} {number}", "other_sources": ["x", text], "resolved_through": ["x", text]}
        rows.append({"id": str(number), "space": view.space.key, field: value.get(field, text)})
    cypher(f"UNWIND $rows AS row CREATE (n:{label}) SET n = row", rows=rows)
    try:
        for name in NAMES:
            entity = EntityNames(name, Aliases([]))
            expected = {row["id"] for row, text in zip(rows, texts, strict=True) if entity.may_be_in(text)}
            found = text_search._ids(view, entity.clues, entity.may_be_in, *text_search.SEARCHED)
            assert set(found[label.lower()]) >= expected, name
            assert len(expected) > 40
    finally:
        cypher(f"MATCH (n:{label} {{space: $space}}) WHERE n.id IS NOT NULL DELETE n", space=view.space.key)
    assert caplog.messages == []  # No scan stood in.


def test_no_character_at_which_the_index_cuts_is_part_of_a_word():
    spaces = (each for each in map(chr, range(sys.maxunicode)) if each.isspace())
    assert set(map(fold, spaces)) == {" "}


def assert_only_the_mentions_are_read(memory, monkeypatch):
    others = ["Café at 5, “don’t” be late 🙂", "50% off R & D", "Привет", "order 7", "66 eggs"]  # noqa: RUF001
    mentions = ["ÓRDER-66 shipped", "order%2066", "\\u006frder 66", "or\u00adder 66", "." * 253 + "order 66"]
    memory.add_many({"content": text} for text in [*others, *mentions])
    memory.for_namespace(f"{memory.namespace}-other").add("order 66")
    fact = memory.add_fact("Bo", "placed", "order 66").added[0]
    read, run = set(), Connection.run

    def recorded(self, name, /, **parameters):
        rows = run(self, name, **parameters)
        assert name == "store/find_texts"
        read.update(id for row in rows for id, _ in row["found"])
        return rows

    monkeypatch.setattr(Connection, "run", recorded)
    assert set(memory.forget(fact.id).still_mentioned_in) == read
    assert len(read) == len(mentions)


def test_only_what_may_have_the_name_is_read(scripted, monkeypatch):
    assert_only_the_mentions_are_read(scripted, monkeypatch)


def test_so_it_is_on_the_oldest_neo4j(oldest_server, namespace, script, monkeypatch):
    auth = oldest_server.username, oldest_server.password
    with Memory(namespace, uri=oldest_server.uri, auth=auth, extractor=script) as memory:
        assert_only_the_mentions_are_read(memory, monkeypatch)


def test_without_the_index_an_erasure_scans_until_check_mends_it(database, script, caplog):
    with Memory(extractor=script, **database.login) as memory:
        said = memory.add("Is Graz far?").episodes[0]
        held = memory.add_fact("Bo", "owns", "bell").added[0]
        memory.hold(held.id, "for Graz")
        home = memory.add_fact("Bo", "lives_in", "Graz").added[0]

        def previews():
            return memory.forget(home.id, dry_run=True), memory.forget_entity("Graz", dry_run=True)

        expected = previews()
        assert (expected[0].still_mentioned_in, expected[1].blanked) == ([said.id], [said.id, held.id])
        for index in ("graphmem_any_text", "graphmem_hold_text"):
            caplog.clear()
            fallback._experiences.clear()
            database.run(f"DROP INDEX {index}")
            try:
                assert previews() == expected
                assert "check --repair" in caplog.text
            finally:
                report = memory.check(repair=True)
            assert (report.repaired, report.problems) == ([f"search index that is missing: {index}"], [])
