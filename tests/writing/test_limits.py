"""Odd input is stored faithfully or refused clearly, and nothing else."""

import math
from datetime import UTC, date, datetime
from functools import reduce

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphmem import InvalidInputError, limits

seeded = settings(
    max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
characters = st.characters(exclude_categories=["Cs"]) | st.sampled_from("\x00\ufeff\u0301'\"`\\$*({ \n")
texts = st.text(characters, min_size=1, max_size=30).filter(str.strip)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
metadata = st.dictionaries(texts, st.recursive(scalars, st.lists, max_leaves=4), max_size=3)
times = st.datetimes(max_value=datetime(9999, 12, 30), timezones=st.just(UTC))  # noqa: DTZ001


def test_any_episode_comes_back_as_it_went_in(memory):
    @seeded
    @given(text=texts, speaker=texts, session=texts, at=times, metadata=metadata)
    def round_trip(text, **given):
        stored = memory.get(memory.add(text, **given).episodes[0].id)
        assert (stored.text, {name: getattr(stored, name) for name in given}) == (text, given)
        assert stored.id in [each.id for each in memory.episodes(where={"session": given["session"]})]
        assert memory.search(text, kind="episode", include_history=True)

    round_trip()
    assert memory.check().ok


def test_any_fact_comes_back_as_it_went_in_and_can_be_erased(memory):
    @seeded
    @given(
        subject=texts,
        object=texts,
        span=st.lists(times, min_size=2, max_size=2).map(sorted),
        metadata=metadata,
    )
    def round_trip(subject, object, span, metadata):
        subject, object = f"s{subject}".strip(), f"o{object}".strip()
        memory.add_fact(subject, "noted", object, valid_from=span[0], valid_to=span[1], metadata=metadata)
        (fact,) = memory.facts(subject, include_history=True)
        assert (fact.subject, fact.object, fact.metadata) == (subject, object, metadata)
        assert [fact.valid_from, fact.valid_to] == span
        assert memory.forget_entity(object).facts == [fact.id]

    round_trip()


@pytest.mark.parametrize("at", ["0001-01-01", "9999-12-30T23:59:59"])
def test_dates_at_the_ends_of_the_calendar(memory, at):
    memory.add("I moved to Graz last week, and I work at Borel until next year.", at=at)
    memory.decay_tick()
    assert memory.search("Graz", kind="episode", as_of=at)[0].episode.at.year == int(at[:4])


TOO_DEEP = reduce(lambda inner, _: {"a": inner}, range(limits.METADATA_DEPTH), {})
FAR_TOO_DEEP = reduce(lambda inner, _: {"content": inner}, range(30_000), {})
REFUSED = [
    ({"content": ""}, "content is empty"),
    ({"content": " \n"}, "content is empty"),
    ({"content": None}, "text or a list of messages"),
    ({"content": b"bytes"}, "text or a list of messages"),
    ({"content": "a\ud800"}, "lone surrogate at position 1"),
    ({"content": "a" * (limits.TEXT_CHARACTERS + 1)}, "the limit is 1,000,000"),
    ({"content": [{"role": "user", "content": "a"}] * (limits.MESSAGES_PER_ADD + 1)}, "Use add_many"),
    ({"content": [{"text": "a"}]}, 'message 0.*"role"'),
    ({"importance": math.nan}, "from 0 to 1"),
    ({"importance": 10**5000}, "from 0 to 1"),
    ({"at": 10**5000}, "ISO 8601"),
    ({"metadata": {"n": 10**5000}}, "too many digits"),
    ({"content": [{"role": "assistant", "tool_calls": [{"name": "f", "args": FAR_TOO_DEEP}]}]}, "too deeply"),
    ({"content": [{"type": "shell_call_output", "output": [FAR_TOO_DEEP]}]}, "nested deeper"),
    ({"importance": 2}, "from 0 to 1"),
    ({"at": "31/12/2025"}, "ISO 8601"),
    ({"at": 1700000000}, "ISO 8601"),
    ({"at": date.max}, "before 9999-12-31"),
    ({"at": "0001-01-01T00:00+05:00"}, "from year 1"),
    ({"id": "a" * (limits.ID_CHARACTERS + 1)}, "the limit is 1,000"),
    ({"metadata": {"score": math.nan}}, r"metadata\['score'\] is nan"),
    ({"metadata": {"when": date.max}}, "JSON cannot hold"),
    ({"metadata": {1: 2}}, "key of metadata"),
    ({"metadata": {"a": "\udfff"}}, "lone surrogate"),
    ({"metadata": TOO_DEEP}, "nested deeper"),
    ({"metadata": {"a": "b" * limits.METADATA_CHARACTERS}}, "the limit is 100,000"),
]


def test_bad_input_is_refused_by_name_and_writes_nothing(memory, namespace):
    for arguments, cause in REFUSED:
        with pytest.raises(InvalidInputError, match=cause):
            memory.add(**{"content": "Hello."} | arguments)
    for top_k in (0, -1, 1.5, limits.TOP_K + 1, 10**5000):
        with pytest.raises(InvalidInputError, match="top_k"):
            memory.search("hello", top_k)
    with pytest.raises(InvalidInputError, match="too many digits"):
        memory.add_fact("Ana", "weighs", 10**5000)
    with pytest.raises(InvalidInputError, match="finite"):
        memory.add_fact("Ana", "weighs", math.nan)
    with pytest.raises(InvalidInputError, match="'unhelpful', 'outdated', 'wrong'"):
        memory.weaken("any", "bad")
    assert namespace not in memory.namespaces()


def test_names_too_long_for_an_index_are_stored(memory):
    long = "ж" * (limits.NAME_CHARACTERS - 1)
    for last in "ab":
        memory.add_fact(long, "noted", long + last, scope=long, id="𝔦" * 999 + last)  # noqa: RUF001
    memory.add("Hello.", id="\U0001f600" * limits.ID_CHARACTERS)

    assert [fact.object[-1] for fact in memory.facts(long)] == ["a", "b"]
    assert len(memory.forget_entity(long + "a").facts) == 1


def test_the_end_of_a_long_document_is_searchable(memory):
    filler = " ".join(f"Clause {n} restates the payment terms of the agreement." for n in range(100))
    ending = " If you are locked out, a spare key is under the blue flowerpot." * 15
    document = memory.add(filler + ending).episodes[0]
    memory.add_many({"content": text} for text in ("The fence is painted green.", "We need milk."))

    # These words are nowhere in the document, so only its last passage's vector can find it.
    assert memory.search("unlock home, hidden latchkey", kind="episode")[0].id == document.id
