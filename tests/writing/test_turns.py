"""A message is read after the turns that were said before it, whenever it is stored or edited."""

import pytest

from graphmem import Claim, Extraction, Memory

pytestmark = pytest.mark.usefixtures("cheap_vectors")


class Listener:
    """Keeps what stood before each text, and the facts that it was shown. "home X" states a home."""

    def __init__(self):
        self.before, self.shown = {}, {}

    def extract(self, messages, context):
        for index, message in enumerate(messages):
            earlier = [*context.recent, *messages[:index]]
            self.before[message.text] = [each.text for each in earlier if each.session == message.session]
            self.shown[message.text] = [fact.object for fact in context.facts]
        homes = ([m.text[5:]] * m.text.startswith("home ") for m in messages)
        return [
            Extraction(claims=[Claim(subject="user", predicate="lives_in", object=at) for at in each])
            for each in homes
        ]


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture
def chat(server, namespace, clock, listener):
    with Memory(namespace, clock=clock, extractor=listener) as memory:
        memory.add_many(said(f"turn {day}", day) for day in (2, 4, 6))
        yield memory


def said(text, day):
    return {"content": text, "at": f"2025-01-0{day}", "id": text}


def test_a_late_message(chat, listener):
    chat.add(**said("late", 3))
    chat.add(**said("last", 7))
    assert listener.before["late"] == ["turn 2"]
    assert listener.before["last"] == ["turn 2", "late", "turn 4", "turn 6"]


def test_a_batch_that_is_shuffled_and_falls_between_stored_turns(chat, listener):
    result = chat.add_many(said(f"new {day}", day) for day in (5, 1, 3))
    assert [each.text for each in result.episodes] == ["new 5", "new 1", "new 3"]
    assert [listener.before[f"new {day}"] for day in (1, 3, 5)] == [
        [],
        ["new 1", "turn 2"],
        ["new 1", "turn 2", "new 3", "turn 4"],
    ]


def test_an_undated_question_stays_before_its_dated_answer(chat, listener):
    answer = {"role": "user", "content": "peanuts", "at": "2025-01-08"}
    chat.add([{"role": "assistant", "content": "Any allergies?"}, answer])
    assert listener.before["peanuts"][-2:] == ["turn 6", "Any allergies?"]


def test_an_edited_text_stands_where_the_first_one_stood(chat, listener, clock):
    for text in ("mended", "mended again"):
        clock.advance(days=1)
        chat.update("turn 4", text)
        assert listener.before[text] == ["turn 2"]
    chat.add("next")
    expected = {"mended again": ["turn 2"], "next": ["turn 2", "mended again", "turn 6"]}
    assert listener.before["next"] == expected["next"]
    listener.before.clear()
    chat.reread(force=True)
    assert listener.before == expected | {"turn 2": [], "turn 6": ["turn 2", "mended again"]}


def test_an_edited_text_is_not_shown_what_only_the_old_one_stated(chat, listener, clock):
    chat.add("home Graz", id="home")
    chat.add_fact("user", "likes", "figs")
    clock.advance(days=1)
    assert [fact.object for fact in chat.update("home", "I visited Graz").ended] == ["Graz"]
    assert listener.shown["I visited Graz"] == ["figs"]
