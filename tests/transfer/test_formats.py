"""The files of other programs, clean and as people save them."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from graphmem import ConflictError, InvalidInputError

PEERS = Path(__file__).parent / "peers"
CSV = """\
subject,predicate,object,valid_from,importance,source
Bo,lives_in,Riga,2025-01-15,0.8,crm
Bo,lives_in,Bern,2021-03-14,,
"""
MESSAGES = [
    {"role": "user", "content": "I live in Porto.", "timestamp": "2025-01-10", "session_id": 7, "lang": "en"},
    {"role": "assistant", "content": "ok"},
    {"role": "assistant", "content": "ok"},
    {"Speaker": "Bo", "Text": "I like figs.", "id": 12},
    {
        "messages": [{"role": "user", "content": [{"type": "text", "text": "I moved to Graz."}]}],
        "at": 1748822400,
    },
]


def node(parent, role, text, at=None, **more):
    content = {"content_type": "text", "parts": [text]}
    return {
        "parent": parent,
        "message": {"author": {"role": role}, "content": content, "create_time": at, **more},
    }


CONVERSATION = {
    "title": "Moving",
    "id": "c1",
    "create_time": 1736467200.0,
    "current_node": "answer",
    "mapping": {
        "answer": node("page", "assistant", "Graz is lovely."),
        "root": {"parent": None, "message": None},
        "hidden": node(
            "root", "user", "I work at Acme.", metadata={"is_visually_hidden_from_conversation": True}
        ),
        "typo": node("hidden", "user", "I live in Gaza.", 1736467201.0),
        "edited": node("hidden", "user", "I live in Graz.", 1736467260.0),
        "search": node("edited", "assistant", "search('Graz')", recipient="browser"),
        "page": node("search", "tool", "Graz is a city."),
    },
}
MEM0 = {
    "results": [
        {"id": "m1", "memory": "Lives in Graz", "user_id": "ana", "created_at": "2025-01-09T16:00:00-08:00"},
        {
            "id": "m2",
            "memory": "Likes figs",
            "user_id": "ana",
            "metadata": {"app": "x"},
            "categories": ["food"],
        },
    ],
    "relations": [{"source": "ana", "relationship": "works_at", "target": "Borel"}],
}
MCP = [
    {"type": "entity", "name": "Bo_Lind", "entityType": "person", "observations": ["Lives in Riga"]},
    {"type": "relation", "from": "default_user", "to": "Borel", "relationType": "worksAt"},
]
NOTES = """\
---
date: 2025-01-10
---
# Journal

I live
in Porto.

## March 14, 2025
- I moved to Graz.
- 2025-02-01: I like figs.

```sh
# not a heading

ls
```
"""


def day(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def current(memory):
    return sorted(fact.text for fact in memory.facts())


def imported_twice(memory, path, format):
    first, stats = memory.import_file(path), memory.stats()
    assert (first.format, first.episodes, first.facts) == (format, stats.total.episodes, stats.total.facts)
    again = memory.import_file(path)
    assert (again.episodes, again.facts, again.skipped > 0) == (0, 0, True)
    assert memory.stats() == stats
    return memory.episodes()


def test_messages(memory, saved):
    episodes = imported_twice(memory, saved(MESSAGES), "messages")
    assert [each.text for each in episodes] == [
        "I live in Porto.",
        "ok",
        "ok",
        "I like figs.",
        "I moved to Graz.",
    ]
    assert (episodes[0].at, episodes[0].session, episodes[0].metadata) == (
        day("2025-01-10"),
        "7",
        {"lang": "en"},
    )
    assert (episodes[3].id, episodes[4].at) == ("12", day("2025-06-02"))
    assert current(memory) == ["Bo likes figs", "user lives in Graz"]
    grown = memory.import_file(saved([*MESSAGES, {"role": "assistant", "content": "ok"}], "grown"))
    assert (grown.episodes, grown.skipped) == (1, 5)


def test_a_message_with_a_list_in_it_is_not_taken_for_a_wrapper(scripted, saved):
    scripted.import_file(saved([{"entities": [{"text": "Bo"}], "text": "Bo is here."}]))
    (said,) = scripted.episodes()
    assert (said.text, said.metadata) == ("Bo is here.", {"entities": [{"text": "Bo"}]})


def test_chatgpt_keeps_the_live_branch_with_its_dates(memory, saved):
    episodes = imported_twice(memory, saved(json.dumps([CONVERSATION])), "chatgpt")
    assert [(each.role, each.text, each.at) for each in episodes] == [
        ("user", "I live in Graz.", day("2025-01-10T00:01")),
        ("assistant", "Graz is lovely.", day("2025-01-10T00:01")),
    ]
    assert (episodes[0].session, episodes[0].metadata) == ("c1", {"title": "Moving"})
    assert current(memory) == ["user lives in Graz"]


def test_mem0(memory, saved):
    home, figs = imported_twice(memory, saved(json.dumps(MEM0, indent=2)), "mem0")
    assert (home.at, figs.metadata) == (
        day("2025-01-10"),
        {"user_id": "ana", "app": "x", "categories": ["food"]},
    )
    assert current(memory) == ["user likes figs", "user lives in Graz", "user works at Borel"]


def test_the_users_of_a_mem0_file_stay_apart(memory, saved):
    both = [{"memory": "Lives in Graz", "user_id": "Ana"}, {"memory": "Lives in Riga", "user_id": "Bo"}]
    memory.import_file(saved(json.dumps(both)))
    assert current(memory) == ["Ana lives in Graz", "Bo lives in Riga"]


def test_mcp_memory(memory, saved):
    imported_twice(memory, saved(MCP), "mcp-memory")
    assert current(memory) == ["Bo Lind is a person", "Bo Lind lives in Riga", "user works at Borel"]


def test_csv(memory, saved):
    imported_twice(memory, saved(CSV), "csv")
    assert memory.import_file(saved(CSV.replace("Bo", "BO"), "again")).skipped == 2
    bern, riga = memory.history(memory.facts()[0].id)
    assert (bern.object, bern.valid_from, bern.valid_to) == ("Bern", day("2021-03-14"), day("2025-01-15"))
    assert (riga.object, riga.importance, riga.metadata) == ("Riga", 0.8, {"source": "crm"})


def test_notes(memory, saved):
    episodes = imported_twice(memory, saved(NOTES), "notes")
    assert [(each.text, each.at, each.metadata["heading"]) for each in episodes] == [
        ("I live\nin Porto.", day("2025-01-10"), "Journal"),
        ("I moved to Graz.", day("2025-03-14"), "March 14, 2025"),
        ("I like figs.", day("2025-02-01"), "March 14, 2025"),
        ("```sh\n# not a heading\n\nls\n```", day("2025-03-14"), "March 14, 2025"),
    ]
    assert current(memory) == ["user likes figs", "user lives in Graz"]


@pytest.mark.parametrize(
    "clean",
    [CSV, NOTES, MESSAGES, MCP, json.dumps(MEM0, indent=1), json.dumps(CONVERSATION, indent=1)],
    ids=["csv", "notes", "messages", "mcp", "mem0", "chatgpt"],
)
def test_a_byte_order_mark_crlf_and_blank_lines_change_nothing(saved, parsed, clean):
    path = saved(clean)
    windows = "\ufeff\r\n" + path.read_text().replace("\n", "\r\n") + "\r\n\r\n"
    assert parsed(saved(windows, "windows")) == parsed(path) != []


@pytest.mark.parametrize(
    "variant",
    [
        CSV.replace(",", ";").replace("0.8", "0,8"),
        CSV.replace(",", "\t"),
        CSV.replace(",", ", ").replace("0.8", "80%"),
        "Customer facts, 2025\n,,,\n" + CSV.replace("crm\n", "crm\n,,,,,\n\n"),
        CSV.replace("subject,predicate,object,valid_from", 'SUBJECT,"Relation",Value,Valid From'),
        CSV.replace("2025-01-15", "15.01.2025").replace("2021-03-14", '"March 14, 2021"'),
        CSV.replace("source\n", "source,until\n").replace("crm", "crm,Present"),
    ],
)
def test_csv_as_spreadsheets_save_it(saved, parsed, variant):
    assert parsed(saved(variant, "variant")) == parsed(saved(CSV))


def test_an_ambiguous_date_waits_for_the_users_word(memory, saved):
    path = saved(CSV.replace("2021-03-14", "03/04/2021"))
    with pytest.raises(InvalidInputError, match=r"In line 3: valid_from is '03/04/2021'.*--day-first"):
        memory.import_file(path)
    assert memory.stats().claims == 0
    memory.import_file(path, day_first=True)
    assert memory.facts(as_of="2022-01-01")[0].valid_from == day("2021-04-03")


def test_bad_records_are_all_named_and_can_be_skipped(memory, saved):
    lines = [
        '{"text": "One", "id": "a"}',
        '{"text": ',
        "",
        "[]",
        '{"words": "x"}',
        '{"text": "Two", "id": "a"}',
    ]
    path = saved("\n".join(lines))
    with pytest.raises(InvalidInputError, match=r"(?s)Nothing was imported.*line 2.*line 4.*line 5.*line 6"):
        memory.import_file(path)
    assert memory.episodes() == []
    report = memory.import_file(path, skip_bad=True)
    assert (report.episodes, [each[:9] for each in report.rejected]) == (
        1,
        [f"In line {n}" for n in (2, 4, 5, 6)],
    )

    clash = saved([{"text": "Three"}, {"text": "Other", "id": "a"}], "clash")
    with pytest.raises(ConflictError, match="In line 2"):
        memory.import_file(clash)
    report = memory.import_file(clash, skip_bad=True)
    assert (report.episodes, len(report.rejected)) == (1, 1)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", " \n", "is empty"),
        ("a.csv", CSV.encode("utf-16"), "not UTF-8"),
        ("a.txt", b"Fine." * 30_000 + "Café".encode("cp1252"), "not UTF-8"),
        ("a.csv", "who,what\nBo,figs\n", "no header row"),
        ("a.csv", CSV + 'Cy,likes,"figs\nDi,likes,tea\n', "In line 4 .* quotation mark"),
        ("a.csv", "subject,predicate,object\nBo,lives_in,Riga, Latvia\n", "In line 2: It has 4 cells"),
        ("a.csv", "subject,predicate,object,Object\n", "two columns"),
        ("a.csv", "subject,predicate,object,from,to\nBo,likes,figs,2025,2020\n", "In line 2: valid_to"),
        ("a.json", '[{"memory": "One"}, {"memory": "Tw', "stops being JSON after record 1"),
        ("a.json", '[{"memory": "One"}, {"id": 2}]', "In record 2: It has no memory"),
        ("a.json", '{"colour": "red"}', "No known format has the keys colour"),
        ("a.json", json.dumps([CONVERSATION | {"current_node": "gone"}]), "In record 1: .* broken at 'gone'"),
        ("a.jsonl", 'My chats\n{"text": "Hi"}\n', "In line 1: It is not JSON"),
        ("a.md", "## 03/04/2025\nI moved.\n", "In line 2: .*--day-first"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_says_why_and_adds_nothing(memory, saved, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        memory.import_file(saved(content, name))
    assert memory.namespaces(prefix=memory.namespace) == []


def test_json_is_read_as_json_lines_are(scripted, saved):
    record = {"text": "One \U0001f600", "id": 10**19 + 1, "importance": "0.75", "serial": 2**70}
    scripted.import_file(saved(json.dumps([record]), "a.json"))
    (said,) = scripted.episodes()
    assert (said.text, said.id, said.importance) == (record["text"], str(10**19 + 1), 0.75)
    assert said.metadata == {"serial": 2**70}
    with pytest.raises(InvalidInputError, match=r"In record 2: .*lone surrogate"):
        scripted.import_file(saved(json.dumps([record, {"text": "a\ud800b"}]), "b.json"))


@pytest.mark.parametrize(
    ("record", "speaker", "role"),
    [
        ({"user": "Mira", "text": "Hi"}, "Mira", "user"),
        ({"from": "Mira", "type": "message", "text": ["H", {"type": "bold", "text": "i"}]}, "Mira", "user"),
        ({"author": {"id": "1", "name": "Mira"}, "content": "Hi"}, "Mira", "user"),
        ({"role": "user", "user": "account-7", "content": "Hi"}, "user", "user"),
        ({"type": "ai", "content": "Hi"}, "assistant", "assistant"),
        (
            {"type": "AIMessageChunk", "data": {"type": "AIMessageChunk", "content": "Hi"}},
            "assistant",
            "assistant",
        ),
        ({"type": "function_call_output", "call_id": "c", "output": "Hi"}, "tool", "tool"),
    ],
)
def test_nobody_else_is_taken_for_the_user(saved, parsed, record, speaker, role):
    assert [(each.speaker, each.role) for each in parsed(saved([record]))] == [(speaker, role)]


def test_items_with_no_text_are_counted(scripted, saved):
    items = [
        {"type": "item_reference", "id": "x"},
        {"role": "user", "content": "Hi"},
        {"type": "yet_to_come"},
    ]
    report = scripted.import_file(saved(json.dumps(items)))
    assert (report.episodes, report.left_out) == (1, {"item_reference": 1, "yet_to_come": 1})


def test_the_forks_of_mcp_memory(saved, parsed):
    observations = [{"text": "Estimate: 2 days", "timestamp": "2025-02-01T00:00:00Z"}, "Blocked"]
    records = [
        {"type": "_aim", "source": "a-fork"},
        {
            "_type": "entity",
            "name": "Login",
            "type": "task",
            "createdAt": "2025-01-01",
            "observations": observations,
        },
        {
            "_type": "relation",
            "from": "Login",
            "to": "Bo",
            "relationType": "ownedBy",
            "createdAt": "2025-03-01",
        },
    ]
    kind, estimate, blocked, owner = parsed(saved(records))
    assert [(each.subject, each.predicate, each.object, each.valid_from) for each in (kind, owner)] == [
        ("Login", "is_a", "task", day("2025-01-01")),
        ("Login", "owned_by", "Bo", day("2025-03-01")),
    ]
    assert [(each.topic, each.text, each.at) for each in (estimate, blocked)] == [
        ("Login", "Estimate: 2 days", day("2025-02-01")),
        ("Login", "Blocked", day("2025-01-01")),
    ]


def test_observations_on_two_entities_do_not_end_each_other(memory, saved):
    days = {"Login": 2, "Checkout": 5}
    memory.import_file(
        saved([{"name": name, "observations": [f"Estimate: {n} days"]} for name, n in days.items()])
    )
    assert {(fact.subject, fact.words) for fact in memory.facts()} == {
        ("Login", "Estimate: 2 days"),
        ("Checkout", "Estimate: 5 days"),
    }


def test_what_mem0_itself_wrote_by_the_guide(memory, clock):
    report = memory.import_file(PEERS / "ana.json")
    clock.set(report.last_at)
    assert (report.speakers, report.warnings) == ({"assistant": 21, "user": 1, "Bo": 1}, [])
    assert current(memory) == ["Bo lives in Riga", "user lives in Graz"]


def test_mem0_warns_of_what_is_missing(scripted, saved):
    def warnings(*pages):
        paths = [saved(json.dumps(page), f"page-{n}.json") for n, page in enumerate(pages)]
        return " ".join(scripted.import_file(paths, dry_run=True).warnings)

    first = {"count": 2, "next": "?page=2", "previous": None, "results": MEM0["results"][:1]}
    last = {"count": 2, "next": None, "previous": "?page=1", "results": MEM0["results"][1:]}
    assert "1 of its 2 memories" in warnings(first)
    assert "1 of its 2 memories" in warnings(last)
    assert warnings(first, last) == ""
    assert "top_k" in warnings({"results": [{"memory": f"Step {n}"} for n in range(20)]})


def test_what_graphiti_itself_wrote_by_the_guide(scripted):
    assert scripted.import_file(PEERS / "facts.csv", me="Ana").facts == 5
    assert {
        each.object: (each.valid_from, each.valid_to) for each in scripted.facts("user", include_history=True)
    } == {
        "Porto": (day("2020-01-01"), day("2023-01-01")),
        "Graz": (day("2023-01-01"), None),
        "Acme": (None, day("2022-01-01")),
        "chess": (day("2021-01-01"), day("2024-01-01")),
        "figs": (day("2025-06-01T12:00:00.123456"), None),
    }
    assert "anvil" in scripted.search("anvil", kind="episode")[0].text
    assert scripted.import_file(PEERS / "facts.csv", me="Ana").skipped == 5


def test_csv_as_neo4j_browser_saves_it(saved, parsed):
    text = "subject,predicate,object,valid_from,valid_to\n"
    text += '"""Bo""","""likes""","""figs""","""2020-01-01T00:00Z[UTC]""",null\n'
    (claim,) = parsed(saved(text))
    assert (claim.subject, claim.object, claim.valid_from, claim.valid_to) == (
        "Bo",
        "figs",
        day("2020-01-01"),
        None,
    )
