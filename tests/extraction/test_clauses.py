"""Rounding the network's runs off to clauses. Brackets mark the runs, and a star one with a value."""

import re

import pytest

from graphmem_extraction.clauses import rounded_off
from graphmem_extraction.decoding import Run


def rounded(marked):
    text, runs = "", []
    for plain, words, valued in re.findall(r"([^[]*)(?:\[([^]]*)\](\*?)|$)", marked):
        text += plain + words
        if words:
            runs.append(
                Run((len(text) - len(words), len(text)), 0.9, "lasting", 2, 0, ("value",) * len(valued))
            )
    return [text[slice(*run.span)] for run in rounded_off(runs, text)]


@pytest.mark.parametrize(
    ("marked", "quoted"),
    [
        ("ok. we do not [ship on] fridays. why?", ["we do not ship on fridays"]),
        ("[sales were down all] summer and I wonder why", ["sales were down all summer"]),
        ("[my van]* will not start when the weather turns cold at night", ["my van"]),
        ("[a clerk rang about] that old [bill. it is 90]", ["a clerk rang about that old bill. it is 90"]),
        ("[i am 47]* [i drive a van]*", ["i am 47", "i drive a van"]),
        ("[Bo is 14 and]* [he fishes.]", ["Bo is 14", "he fishes"]),
        ("the boy next door to us says he['ll sell it]", ["he'll sell it"]),
    ],
)
def test_runs_become_clauses(marked, quoted):
    assert rounded(marked) == quoted
