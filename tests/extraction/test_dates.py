"""The interval that a message's words give, relative to the message's own time."""

from datetime import UTC, datetime, timedelta

import pytest

from graphmem_extraction import timing


def day(text):
    return text and datetime.fromisoformat(text).replace(tzinfo=UTC)


NOW = day("2025-06-18T12:00")


def times_in(text):
    return list(timing.times(text, (0, len(text)), []))


@pytest.mark.parametrize(
    ("text", "tense", "start", "period_end", "end"),
    [
        ("I moved to Graz yesterday.", None, "2025-06-17", "2025-06-18", None),
        ("I moved to Graz in March.", None, "2025-03-01", "2025-04-01", None),
        ("I moved to Graz on 3 May 2024.", None, "2024-05-03", "2024-05-04", None),
        ("I've lived in Graz since 2019.", None, "2019-01-01", "2025-06-18T12:00", None),
        ("I've worked at Borel for three years.", None, "2022-06-18T12:00", "2025-06-18T12:00", None),
        ("I'm moving to Graz next month.", "plan", "2025-07-01", None, None),
        ("I'm moving to Graz in March.", "plan", "2026-03-01", None, None),
        ("I live in Graz until March.", None, None, None, "2026-03-01"),
        ("From 2015 to 2020 I lived in Graz.", "over", "2015-01-01", "2016-01-01", "2020-01-01"),
        ("We moved it to Monday.", None, None, None, None),
        ("I play chess on Fridays.", None, None, None, None),
        ("I moved to Graz on 31 February 2024.", None, None, None, None),
    ],
)
def test_a_time_expression_sets_the_interval(text, tense, start, period_end, end):
    found = timing.interval(times_in(text), NOW, plan=tense == "plan", over=tense == "over")
    assert (found.valid_from, found.period_end, found.valid_to) == (day(start), day(period_end), day(end))


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("I have a cold", "2025-06-25T12:00"),
        ("in Atlanta til the 27th", "2025-06-28"),
        ("in Atlanta until the 27th visiting family", "2025-06-28"),
        ("in Atlanta til the 3rd", "2025-07-04"),
        ("here for two weeks", "2025-07-02T12:00"),
        ("off sick today", "2025-06-20T12:00"),
    ],
)
def test_what_passes_ends_with_its_period_or_after_a_week(text, end):
    assert timing.passes(times_in(text), NOW) == day(end)


def test_a_value_is_not_its_own_time():
    text = "Since Monday the audit is due on May 2."
    assert [each.words for each in timing.times(text, (0, len(text)), [(33, 38)])] == ["monday"]


@pytest.mark.parametrize("weekday", range(7))
def test_moved_last_week_beats_a_statement_from_five_days_ago_on_any_weekday(memory, weekday):
    said = day("2025-06-02T09:00") + timedelta(days=weekday)
    memory.add("I live in Porto.", at=said - timedelta(days=5))
    memory.add("Finally moved to Graz last week!", at=said)
    assert [fact.object for fact in memory.facts()] == ["Graz"]


@pytest.mark.parametrize("year", [1, 9999])
def test_a_date_beyond_the_calendar_is_dropped_and_the_claim_kept(extract, year):
    found = extract(
        "I've lived in Graz for ten years. I moved to Oslo last year.", at=datetime(year, 6, 1, tzinfo=UTC)
    )
    assert [claim.object for claim in found.claims] == ["Graz", "Oslo"]
