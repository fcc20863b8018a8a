"""`where`, `since` and `until` mean the same to every read, and erasure is never more eager than it was."""

import uuid
from datetime import UTC, date, datetime

import pytest

from graphmem import InvalidInputError, Memory
from graphmem.cli.options import where_filter

TICKETS = {
    "A": {"priority": 1, "ticket": "T-1", "tags": ["home", "urgent"], "due": "2026-03-01T09:00+09:00"},
    "B": {"priority": 3, "ticket": "T-2", "tags": "home", "title": "Leaking Tap"},
    "C": {"priority": 5.0, "ticket": "T-3", "tags": ["work"], "due": "2026-03-01T09:00Z"},
    "D": {"priority": "high", "ticket": ["T-1", "T-2"], "done": True, "source": {"app": "mail"}},
    "E": {"priority": {"gte": 3}, "OR": "Oregon", "done": 1},
}
CASES = [
    ({"priority": {"gte": 3}}, "BCE"),
    ({"priority": {"gt": 1, "lt": 5}}, "B"),
    ({"priority": {"ne": 3}}, "ACDE"),
    ({"priority": {"eq": 5}}, "C"),
    ({"ticket": ["T-1", "T-2"]}, "ABD"),
    ({"ticket": {"in": ["T-3", "T-9"]}}, "C"),
    ({"ticket": {"nin": ["T-1"]}}, "BCE"),
    ({"tags": "home"}, "AB"),
    ({"tags": {"contains": "urgent"}}, "A"),
    ({"title": {"contains": "tap"}}, ""),
    ({"title": {"icontains": "tap"}}, "B"),
    ({"due": "*"}, "AC"),
    ({"due": {"lt": datetime(2026, 3, 1, 5, tzinfo=UTC)}}, "A"),
    ({"due": {"lte": date(2026, 3, 1)}}, "AC"),
    ({"done": True}, "D"),
    ({"OR": [{"priority": 1}, {"tags": "work"}]}, "AC"),
    ({"AND": [{"tags": "home"}, {"NOT": [{"ticket": "T-1"}, {"ticket": "T-3"}]}]}, "B"),
    ({"source": {"app": "mail"}}, "D"),
    ({"source": {"app": "chat"}}, ""),
    ({"OR": "Oregon"}, "E"),
    ({"metadata": {"tags": "home", "priority": {"gte": 3}}}, "B"),
]


def fill(memory):
    for month, (name, metadata) in enumerate(TICKETS.items(), 1):
        fact = {"subject": name, "predicate": "is_a", "object": "ticket"}
        memory.add(f"{name} came in.", metadata=metadata, at=f"2025-0{month}-15T12:00", facts=[fact])


def names(found):
    return "".join(sorted(each.text[0] for each in found))


@pytest.fixture(scope="module")
def tickets(server):
    with Memory(f"test-{uuid.uuid4().hex}") as memory:
        fill(memory)
        yield memory


def reads(memory, **options):
    """What each way of reading finds."""
    searches = (
        memory.search("ticket", kind=kind, reinforce=False, **options) for kind in ("fact", "episode")
    )
    profile = "".join(name for name in TICKETS if f'"{name} is a' in memory.context(**options))
    return {profile, *map(names, (memory.episodes(**options), memory.facts(**options), *searches))}


@pytest.mark.parametrize(("where", "expected"), CASES)
def test_every_read_finds_the_same(tickets, where, expected):
    assert reads(tickets, where=where) == {expected}


def test_a_range_on_when_it_was_said(tickets):
    assert reads(tickets, since="2025-02", until="2025-04-15") == {"BCD"}
    assert reads(tickets, until="2025-02-15T11:00", where={"tags": "home"}) == {"A"}
    assert reads(tickets, where={"created_at": {"gt": "2025-04-15"}}) == {"E"}
    assert names(tickets.facts(where={"priority": {"lt": 4}}, known_at=tickets.now())) == "AB"


def test_a_page_is_full_however_many_are_left_out(tickets):
    where = {"priority": {"gte": 3}}

    first = tickets.episodes(where=where, limit=2)

    assert names(first) == "BC"
    assert names(tickets.episodes(where=where, limit=2, after=first[-1].id)) == "E"
    assert names(tickets.facts(where=where, limit=1)) == "B"


def test_one_source_of_a_fact_must_meet_the_whole_filter(memory):
    memory.add_fact("Bo", "likes", "tea", metadata={"floor": 1, "tags": ["red"]})
    memory.add_fact("Bo", "likes", "tea", metadata={"floor": 5, "tags": "blue"})

    assert memory.facts(where={"floor": {"lt": 3}, "tags": "red"})
    assert not memory.facts(where={"floor": {"gt": 3}, "tags": "red"})


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"ticket": {"starts": "T"}}, "'starts' is no operator"),
        ({"weight": {"$gt": 3}}, "no operator"),
        ({"weight": {"between": [1, 2]}}, "no operator"),
        ({"ticket": {"in": "T-1"}}, "in takes a list"),
        ({"ticket": {"gt": None}}, "takes a number"),
        ({"at": {"gt": "last week"}}, "ISO 8601"),
        ({"AND": []}, "list of filters"),
        ({"NOT": [{}]}, "list of filters"),
        ({"NOT": [{"weight": {"heavier": 3}}]}, "no operator"),
        ({"or": [{"ticket": "T-1"}]}, "write it as OR"),
    ],
)
def test_what_is_not_understood_is_refused(tickets, where, cause):
    for call in (tickets.episodes, tickets.facts, tickets.context, tickets.forget_all):
        with pytest.raises(InvalidInputError, match=cause):
            call(where=where)
    assert len(tickets.episodes()) == len(TICKETS)


def test_erasure_takes_a_list_as_a_whole_unless_an_operator_is_used(tickets):
    def erased(where):
        return names(map(tickets.get, tickets.forget_all(where=where, dry_run=True).episodes))

    assert erased({"tags": "home"}) == "B"
    assert erased({"ticket": ["T-1", "T-2"]}) == "D"
    assert erased({"due": "*"}) == ""
    assert erased({"tags": {"contains": "home"}}) == "AB"
    assert erased({"NOT": [{"tags": "home"}]}) == "CDE"
    assert erased({"at": {"lt": "2025-03"}}) == "AB"


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"due": {"lt": "March 2026"}}, "compares 'due' with 'March 2026'"),
        ({"NOT": [{"at": {"gte": 2025}}]}, "compares 'at' with 2025"),
        ({"NOT": [{"priority": {"gte": 3}}]}, "such as 'high'"),
        ({"title": {"ne": 7}}, "compares 'title' with 7"),
        ({"due": {"ne": "2026-03-01"}}, "takes gt"),
        ({"at": {"ne": "2025-01-01"}}, "takes only gt"),
        ({"role": {"ne": "user"}}, "key 'role'"),
        ({"tikcet": {"ne": "T-1"}}, "key 'tikcet'.*'ticket'"),
        ({"tikcet": "T-1"}, "key 'tikcet'"),
        ({"NOT": [{"tikcet": "*"}]}, "key 'tikcet'"),
        ({"NOT": {"metadata": {"tikcet": "T-1"}}}, "key 'tikcet'"),
        ({"NOT": {"run_id": "r1"}}, "key 'run_id'"),
    ],
)
def test_an_erasing_filter_that_cannot_mean_what_it_says_is_refused(tickets, where, cause):
    with pytest.raises(InvalidInputError, match=f"Nothing was erased.*{cause}"):
        tickets.forget_all(where=where)
    assert len(tickets.episodes()) == len(TICKETS)


def test_mem0s_run_id_is_the_session(scripted):
    for name, run in (("A", "r1"), ("B", "r2"), ("C", "r2")):
        fact = {"subject": name, "predicate": "is_a", "object": "ticket"}
        scripted.add(f"{name} came in.", session=run, metadata={"desk": name}, facts=[fact])
    assert (
        reads(scripted, where={"run_id": "r2"}) == reads(scripted, where={"run_id": {"in": ["r2"]}}) == {"BC"}
    )
    assert scripted.forget_all(where={"run_id": "r3"}).episodes == []
    scripted.forget_all(where={"run_id": "r2", "metadata": {"desk": "B"}})
    assert names(scripted.episodes()) == "AC"
    scripted.forget_all(where={"NOT": {"run_id": "r1"}})
    assert names(scripted.episodes()) == "A"


def test_the_command_line_writes_the_same_filters():
    assert where_filter(None) is None
    assert where_filter(["team=a>b", "floor>=3", "tags~7", "at<2025"]) == {
        "team": "a>b",
        "floor": {"gte": 3},
        "tags": {"contains": "7"},
        "at": {"lt": "2025"},
    }
    assert where_filter(["n>1", "n!=4"]) == {"AND": [{"n": {"gt": 1}}, {"n": {"ne": 4}}]}
    assert where_filter(['{"OR": [{"a": 1}, {"b": 2}]}']) == {"OR": [{"a": 1}, {"b": 2}]}
    with pytest.raises(InvalidInputError, match="not JSON"):
        where_filter(["{a: 1}"])
