"""Reading stored episodes again with another extractor."""

import threading

import pytest

from graphmem import Claim, Extraction, Memory


class Table:
    """An extractor with a name, which reads each text as its table says."""

    def __init__(self, name, **readings):
        self.name, self.readings, self.seen = name, readings, []

    def extract(self, messages, context):
        self.seen += [message.text for message in messages]
        return [Extraction(claims=self._claims(message.text)) for message in messages]

    def _claims(self, text):
        said = self.readings.get(text.split()[0], ())
        if isinstance(said, Exception):
            raise said
        spans = {
            value: (text.index(value), text.index(value) + len(value)) for _, value in said if value in text
        }
        return [
            Claim(subject="user", predicate=verb, object=value, span=spans.get(value), confidence=0.9)
            for verb, value in said
        ]


@pytest.fixture
def opened(server, namespace, clock):
    memories = []

    def open_with(extractor):
        memories.append(Memory(namespace, clock=clock, extractor=extractor))
        return memories[-1]

    yield open_with
    for memory in memories:
        memory.close()


def facts(memory):
    return {(fact.predicate, fact.object) for fact in memory.facts()}


OLD = {"figs": [("likes", "figs"), ("has", "plans")], "home": []}
NEW = {"figs": [("likes", "figs")], "home": [("lives_in", "Graz")]}


@pytest.fixture
def stored(opened):
    memory = opened(Table("old", **OLD))
    memory.add("home is Graz", at="2025-03-01", id="home")
    memory.add("figs and plans", at="2025-01-01", id="figs")
    return memory


def test_it_reads_in_the_order_said_and_a_surviving_fact_keeps_its_id_and_strength(opened, stored):
    (liked,) = stored.facts(predicate="likes")
    liked = stored.access(liked.id)
    better = Table("new", **NEW)
    report = opened(better).reread()
    assert better.seen == ["figs and plans", "home is Graz"]
    assert facts(stored) == {("likes", "figs"), ("lives_in", "Graz")}
    assert ([each.object for each in report.added], [each.object for each in report.removed]) == (
        ["Graz"],
        ["plans"],
    )
    after = stored.get(liked.id)
    assert (after.strength, after.access_count) == (liked.strength, liked.access_count)
    assert [claim.extractor for claim in stored.why(liked.id).claims] == ["new"]
    assert stored.check().ok


def test_a_dry_run_reports_the_same_and_changes_nothing(opened, stored):
    before = stored.facts()
    report = opened(Table("new", **NEW)).reread(dry_run=True)
    assert (report.dry_run, report.read, report.counts["added"], report.counts["removed"]) == (True, 2, 1, 1)
    assert stored.facts() == before


def test_a_second_call_reads_only_what_the_first_did_not_finish(opened, stored):
    first = opened(Table("new", **NEW | {"home": RuntimeError("down")})).reread()
    assert (first.read, list(first.failed)) == (1, ["home"])
    again = Table("new", **NEW)
    second = opened(again).reread()
    assert (again.seen, second.skipped) == (["home is Graz"], 1)
    assert opened(again).reread(force=True).read == 2


@pytest.mark.parametrize(
    "keep", [lambda m, id: m.pin(id), lambda m, id: m.hold(id, "audit")], ids=["pin", "hold"]
)
def test_a_pinned_or_held_fact_stays_though_the_new_reading_lacks_it(opened, stored, keep):
    (plans,) = stored.facts(predicate="has")
    keep(stored, plans.id)
    opened(Table("new", **NEW)).reread()
    assert plans.id in [fact.id for fact in stored.facts()]


@pytest.mark.parametrize(
    "amend",
    [
        lambda memory, id: memory.correct(id, object="dates"),
        lambda memory, id: memory.weaken(id, "wrong"),
        lambda memory, id: memory.end_fact(id),
        lambda memory, id: memory.forget(id),
    ],
    ids=["corrected", "retracted", "ended", "erased"],
)
def test_what_a_caller_amended_does_not_come_back_under_another_predicate(opened, stored, amend):
    amend(stored, stored.facts(predicate="likes")[0].id)
    opened(Table("new", figs=[("enjoys_eating", "figs")])).reread()
    assert "figs" not in {value for _, value in facts(stored)}
    assert stored.check().ok


def test_what_a_caller_stated_stays(opened, stored):
    stored.add_fact("user", "speaks", "Polish")
    (told,) = stored.add(
        "figs again", facts=[{"subject": "user", "predicate": "grows", "object": "figs"}]
    ).episodes
    report = opened(Table("new", **NEW)).reread()
    assert report.spared == [told.id]
    assert {("speaks", "Polish"), ("grows", "figs")} <= facts(stored)


def test_an_episode_erased_while_it_is_being_read_is_not_written_back(opened, stored):
    class Interrupted(Table):
        def extract(self, messages, context):
            if not self.seen:
                eraser = threading.Thread(target=stored.forget, args=["home"])
                eraser.start()
                eraser.join()
            return super().extract(messages, context)

    opened(Interrupted("new", **NEW)).reread()
    assert facts(stored) == {("likes", "figs")}
    assert stored.check().ok


ALLERGIES = "allergic to fish, shellfish and fish sauce; moved to Graz"
AS_FACTS = [("allergic_to", "fish"), ("allergic_to", "shellfish"), ("lives_in", "Graz")]
AS_NOTES = [("noted", "allergic to fish, shellfish"), ("noted", "moved to Graz")]
OVERRULE = {
    "corrected": lambda memory, id: memory.correct(id, object="eggs"),
    "retracted": lambda memory, id: memory.weaken(id, "wrong"),
    "ended": lambda memory, id: memory.end_fact(id),
    "erased": lambda memory, id: memory.forget(id),
}


def values(memory):
    return {fact.object for fact in memory.facts()} - {"eggs"}


def first_reading(opened, claims):
    memory = opened(Table("old", allergic=claims))
    added = memory.add(ALLERGIES, at="2025-01-01").added
    return memory, next(fact.id for fact in added if fact.object == claims[0][1])


@pytest.mark.parametrize(
    "act", [lambda memory, id: memory.pin(id), OVERRULE["retracted"]], ids=["pin", "wrong"]
)
def test_a_value_inside_another_does_not_take_that_one_with_it(opened, act):
    memory, fish = first_reading(opened, AS_FACTS)
    act(memory, fish)
    before = values(memory)
    opened(Table("new", allergic=[*AS_FACTS, ("allergic_to", "fish sauce")])).reread()
    assert values(memory) == before | {"fish sauce"} >= {"shellfish", "Graz"}


def test_a_late_message_deletes_nothing_beside_a_pinned_fact(opened):
    class Changing(Table):
        def extract(self, messages, context):
            return [
                each.model_copy(update={"may_change": True}) for each in super().extract(messages, context)
            ]

    reader = Changing("one", allergic=AS_FACTS, home=[("lives_in", "Porto")])
    memory = opened(reader)
    memory.add(ALLERGIES, at="2025-06-01")
    memory.pin(next(fact.id for fact in memory.facts() if fact.object == "fish"))
    memory.add("home is Porto", at="2025-01-01")
    assert reader.seen.count(ALLERGIES) == 2
    assert values(memory) == {"fish", "shellfish", "Graz"}


@pytest.mark.parametrize("act", OVERRULE)
def test_an_overruled_fact_does_not_return_in_a_note_and_its_neighbour_stays(opened, act):
    class Quoting(Table):
        """Its notes are the text's words as they stand, blanks included."""

        def _claims(self, text):
            spans = [(0, ALLERGIES.index(" and")), (text.index("moved"), len(text))]
            return [
                Claim(subject="user", predicate="noted", object=text[slice(*at)], span=at) for at in spans
            ]

    memory, fish = first_reading(opened, AS_FACTS)
    OVERRULE[act](memory, fish)
    opened(Quoting("new")).reread()
    assert values(memory) == {"shellfish", "moved to Graz"}
    assert memory.check().ok


@pytest.mark.parametrize("act", [each for each in OVERRULE if each != "erased"])
def test_an_overruled_note_does_not_return_as_facts(opened, act):
    memory, note = first_reading(opened, AS_NOTES)
    OVERRULE[act](memory, note)
    opened(Table("new", allergic=AS_FACTS)).reread()
    assert values(memory) == {"Graz"}
    assert memory.check().ok


@pytest.mark.parametrize(("old", "new"), [(AS_FACTS, AS_NOTES), (AS_NOTES, AS_FACTS)])
def test_a_pin_outlives_a_change_between_facts_and_notes(opened, old, new):
    memory, id = first_reading(opened, old)
    memory.pin(id)
    opened(Table("new", allergic=new)).reread()
    assert memory.get(id).pinned
    assert values(memory) == {old[0][1], *(value for _, value in new)}
