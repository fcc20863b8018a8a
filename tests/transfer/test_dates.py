from datetime import UTC, datetime

import pytest

from graphmem import InvalidInputError
from graphmem.transfer.dates import read_time


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-14", "20250314", "2025/3/14", "2025.03.14", "2025年3月14日", " 2025-03-14T00:00:00Z "),
        *("14/03/2025", "3/14/2025", "14.03.2025", "14. 3. 2025", "14-03-2025", "3/14/2025 12:00 AM"),
        *("March 14, 2025", "14 MAR 2025", "14-Mar-2025", "Friday, March 14th, 2025"),
        *(
            "Fri, 14 Mar 2025 02:00:00 +0200",
            "Fri Mar 14 2025 01:00:00 GMT+0100 (CET)",
            "2025-03-14 00:00 UTC",
            "2025-03-14T00:00:00Z[UTC]",
            "2025-03-14T01:00:00.000000000+01:00[Europe/Vienna]",
        ),
        *(1741910400, 1741910400.0, "1741910400000"),
    ],
)
def test_spellings_of_one_instant(text):
    assert read_time(text, "at", None) == datetime(2025, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize("text", ["03/04/2025", "3.4.2025", "03-04-2025 10:00", "03/04/25"])
def test_an_ambiguous_date_is_never_guessed(text):
    with pytest.raises(InvalidInputError, match="--day-first or --month-first"):
        read_time(text, "at", None)
    assert read_time(text, "at", True).date().isoformat() == "2025-04-03"
    assert read_time(text, "at", False).date().isoformat() == "2025-03-04"


def test_a_period_is_its_start():
    assert read_time("2021", "at", None) == datetime(2021, 1, 1, tzinfo=UTC)
    assert (
        read_time("2021-06", "at", None)
        == read_time("June 2021", "at", True)
        == datetime(2021, 6, 1, tzinfo=UTC)
    )


@pytest.mark.parametrize(
    "text", ["March 14", "soon", "45730", "14:30", "2025-03-14 10:00 CST", "31/02/2025", "03/14/2025", True]
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(InvalidInputError, match="not a date"):
        read_time(text, "at", True)
