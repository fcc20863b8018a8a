"""The old is never shown without the new."""

import pytest

OFFER, RAISE, LAST = "they offered 98k", "pushed back and got 101", "now it is 105"


@pytest.mark.parametrize(
    ("kind", "confidence", "remark"),
    [
        ("stop", 1.0, " (until 2025-04-27)"),
        ("retract", 1.0, " (retracted)"),
        ("stop", 0.7, ""),
        ("follow", 1.0, ""),
        ("follow", 0.6, ""),
    ],
)
def test_later_news_comes_along_and_only_a_sure_end_is_called_one(
    scripted, say, claim, kind, confidence, remark
):
    old = say("2025-04-20", OFFER, claim.note(OFFER)).episodes[0]
    say("2025-04-27", RAISE, claim.on(OFFER, kind, confidence=confidence))

    (thread,) = scripted.threads(ids=[old.id])

    assert ([each.text for each in thread.later], thread.line.outdated) == ([RAISE], bool(remark))
    assert scripted.context("offered 98k").splitlines()[2:] == [
        f'- 2025-04-20 user: "{OFFER}"{remark}',
        f'  - 2025-04-27 user: "{RAISE}"',
    ]


def test_a_chain_is_followed_to_its_end_and_shortened_from_the_past(scripted, say, claim):
    say("2025-04-20", OFFER, claim.note(OFFER))
    say("2025-04-27", RAISE, claim.note(RAISE), claim.on(OFFER, "follow"))
    say("2025-09-01", LAST, claim.note(LAST), claim.on(RAISE, "stop"))

    def shown(budget):
        text = scripted.context("offered 98k", max_tokens=budget, top_k=1, min_score=0.01, key_facts=False)
        return tuple(each for each in (OFFER, RAISE, LAST) if each in text)

    assert {shown(budget) for budget in range(30, 130, 6)} == {
        (),
        (LAST,),
        (OFFER, LAST),
        (OFFER, RAISE, LAST),
    }


def test_doubtful_follows_give_way_to_other_hits_and_come_where_there_is_room(scripted, say, claim):
    idle = [f"Week {n}: the choir met in the old hall, and then we all walked home." for n in range(4)]
    say("2025-01-01", OFFER, claim.note(OFFER))
    for month, (earlier, text) in enumerate(zip([OFFER, *idle], idle, strict=False), 2):
        say(f"2025-0{month}-01", text, claim.note(text), claim.on(earlier, "follow", confidence=0.6))
    say("2025-08-01", "Borel offered 90k", claim.note("Borel offered 90k"))

    scarce, ample = (scripted.context("Who offered 98k?", max_tokens=n, top_k=2) for n in (85, 400))

    assert (OFFER in scarce, "Borel" in scarce, "choir" in scarce) == (True, True, False)
    assert [line[:4] for line in ample.splitlines() if "choir" in line] == ["  - "] * 4
    assert [each.text for each in scripted.threads("they offered 98k")[0].later] == idle


def test_a_slot_that_changed_often_shows_its_latest_values(scripted, claim):
    scripted.add_facts(
        claim.fact("weight", f"{60 + n} kg", valid_from=f"{1980 + n}-01-01") for n in range(40)
    )
    (first,) = scripted.facts(object="60 kg", include_history=True)

    (thread,) = scripted.threads(ids=[first.id])

    assert [each.source.object for each in thread.later] == ["97 kg", "98 kg", "99 kg"]
    assert scripted.context("What was my weight in 1980?", top_k=1).endswith(
        '  - "user\'s weight is 99 kg" (since 2019-01-01, current)'
    )


def test_it_says_which_part_of_a_message_has_ended(scripted, say, claim):
    text = "Porto is home, and peanuts put me in hospital."
    stated = claim.fact("lives_in", "Porto", quote="Porto is home"), claim.fact("allergic_to", "peanuts")
    say("2025-01-01", text, *stated)
    scripted.add_fact("user", "lives_in", "Graz")

    assert scripted.context("peanuts").splitlines()[2:] == [
        f'- 2025-01-01 user: "{text}" ("Porto" until 2026-01-01)',
        '  - "user lives in Graz" (since 2026-01-01, current)',
    ]


def test_what_a_caller_ends_corrects_or_edits_is_marked(scripted, say, claim):
    kayak = say("2025-01-01", "I own a kayak", claim.fact("owns", "kayak", confidence=0.6)).added[0]
    home = say("2025-01-02", "I live in Proto", claim.fact("lives_in", "Proto")).added[0]
    door = say("2025-01-03", "The door is green").episodes[0]
    scripted.end_fact(kayak.id, at="2025-05-01")
    scripted.correct(home.id, object="Porto")
    scripted.update(door.id, "The door is blue")

    lines = scripted.context("kayak, Proto and the green door").splitlines()

    assert '- 2025-01-01 user: "I own a kayak" (until 2025-05-01)' in lines
    wrong = lines.index('- 2025-01-02 user: "I live in Proto" (retracted)')
    assert "user lives in Porto" in lines[wrong + 1]
    edited = next(number for number, line in enumerate(lines) if line.endswith('green" (edited 2026-01-01)'))
    assert "blue" in lines[edited + 1]


def test_later_history_keeps_to_the_time_and_the_filter(scripted, say, claim, clock):
    clock.set("2025-01-01")
    say("2025-01-01", "I live in Porto", claim.fact("lives_in", "Porto"), session="a")
    scripted.add_fact("user", "works_at", "Borel", metadata={"open": True})
    clock.set("2025-06-01")
    say("2025-06-01", "Moved to Graz", claim.fact("lives_in", "Graz"), session="b")
    say("2025-06-01", "Rent went up", claim.fact("lives_in", "Porto", kind="follow"), session="b")
    scripted.add_fact("user", "works_at", "Saab")
    clock.set("2026-01-01")

    def shown(**options):
        text = scripted.context("Did I live in Porto and work at Borel?", **options)
        return {word for word in ("Porto", "Borel", "Graz", "Rent", "Saab", "until") if word in text}

    assert shown() == {"Porto", "Borel", "Graz", "Rent", "Saab", "until"}
    assert shown(known_at="2025-03-01") == {"Porto", "Borel"}
    assert shown(as_of="2025-03-01") - {"until"} == {"Porto", "Borel"}
    assert shown(where={"session": "a"}) == {"Porto", "until"}
    assert shown(where={"open": True}) == {"Borel"}


def test_an_assistant_s_repetition_of_a_value_brings_its_update(scripted, say, claim):
    say("2025-04-20T10:00", OFFER, claim.fact("salary", "98k"), session="a")
    reply = say("2025-04-20T10:01", "98k is below the median.", speaker="assistant", session="a").episodes[0]
    say("2025-04-27", RAISE, claim.fact("salary", "101"))

    assert [each.text for each in scripted.threads(ids=[reply.id])[0].later] == [RAISE]


@pytest.mark.parametrize(
    ("before", "turn", "leans"),
    [
        ("Option A is Postgres. Option B is SQLite.", "Fine, we'll take B", True),
        ("Postgres or SQLite would both do.", "the second one", True),
        ("Which database does the shop run on?", "Still good old MariaDB, sadly", True),
        ("Postgres or SQLite would both do.", "My sister Lena moved to Graz on Monday", False),
        ("Postgres or SQLite would both do.", "Which one?", False),
    ],
)
def test_a_fragment_comes_with_the_turn_that_it_answers(scripted, say, claim, before, turn, leans):
    say("2025-01-01T10:00", before, speaker="assistant", session="a")
    say("2025-01-01T10:01", turn, claim.note(turn, "decision"), session="a")

    together = [f'- 2025-01-01 assistant: "{before}"', f'  - 2025-01-01 user: "{turn}"']
    assert (scripted.context().splitlines()[2:] == together) == leans
    assert (before in scripted.context()) == leans


def test_a_change_that_the_reader_missed_is_found_by_its_likeness(scripted, say):
    say("2025-01-01", "My dog Waylon rides in the truck with me.")
    for number, text in enumerate(("What is 7 times 8?", "Write a poem about rain.", "Is Denver far?") * 2):
        say(f"2025-0{number + 2}-01", f"{text} Thanks {number}.")
    say("2025-09-01", "Buried Waylon this morning.")

    lines = scripted.context("Do I have a dog?", top_k=1, max_tokens=85).splitlines()

    assert lines[2:] == [
        '- 2025-01-01 user: "My dog Waylon rides in the truck with me."',
        '- 2025-09-01 user: "Buried Waylon this morning."',
    ]


def test_a_question_about_tasks_shows_the_open_ones_and_that_another_was_done(scripted, say, claim):
    passport, tap = "passport runs out in May", "the tap drips"
    say("2025-01-01", passport, claim.note(passport, "task"))
    say("2025-01-02", tap, claim.note(tap, "task"))
    say("2025-02-01", "picked up the new one", claim.on(passport, "stop"))
    scripted.add("I still need to know what to think of this.", at="2025-03-01")

    lines = scripted.context("What do I still need to do?", top_k=1).splitlines()

    assert lines[1:5] == [
        "Related, oldest first:",
        f'- 2025-01-01 user: "{passport}" (closed 2025-02-01)',
        '  - 2025-02-01 user: "picked up the new one"',
        f'- 2025-01-02 user: "{tap}"',
    ]
