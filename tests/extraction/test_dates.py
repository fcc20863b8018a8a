"""The interval that a message's words give, relative to the message's own time."""

from datetime import UTC, datetime, timedelta

import pytest


def day(text):
    return text and datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "start", "period_end", "end", "past"),
    [
        ("I moved to Graz yesterday.", "2025-06-17", "2025-06-18", None, False),
        ("I moved to Graz in March.", "2025-03-01", "2025-04-01", None, False),
        ("I moved to Graz on 3 May 2024.", "2024-05-03", "2024-05-04", None, False),
        ("I've lived in Graz since 2019.", "2019-01-01", "2025-06-18T12:00", None, False),
        ("I've worked at Borel for three years.", "2022-06-18T12:00", "2025-06-18T12:00", None, False),
        ("I'm moving to Graz next month.", "2025-07-01", None, None, False),
        ("I live in Graz until March.", None, None, "2026-03-01", False),
        ("Back in 2019 I worked at Borel.", "2019-01-01", "2020-01-01", None, True),
        ("From 2015 to 2020 I lived in Graz.", "2015-01-01", "2016-01-01", "2020-01-01", True),
        ("I lived in Graz before.", None, None, None, True),
        ("I play chess on Fridays.", None, None, None, False),
        ("I moved to Graz on 31 February 2024.", None, None, None, False),
        ("The audit is due on May 2.", None, None, None, False),
    ],
)
def test_a_time_expression_sets_the_interval(extract, text, start, period_end, end, past):
    (claim,) = extract(text).claims
    assert (claim.valid_from, claim.period_end, claim.valid_to) == (day(start), day(period_end), day(end))
    assert claim.past == past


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
