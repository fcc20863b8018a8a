"""Finding a name however it is written."""

import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.text.names import Names


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Strauss", "Ask Strauß, or STRAUSS.", "Ask ██████, or ███████."),
        ("Strauß", "Ask Strauss.", "Ask ███████."),
        ("Zoë", "Zoe\u0308 and Zo\u00ade", "████ and ████"),
        ("Yılmaz", "YILMAZ", "██████"),  # noqa: RUF001
        ("Zorbia", "Zorbia™ and Zorbia\u00b4s", "██████™ and ██████\u00b4s"),
        ("Zorbia", r'{"body": "Best,\nZorbia"}', r'{"body": "Best,\n██████"}'),
        ("Zoë", r"Zo\u00eb Zo\\u00EB Zo\xeb", "████████ █████████ ██████"),
        ("Zoë", "?to=Zo%C3%AB <b>Zo&euml;</b>", "?to=████████ <b>████████</b>"),
        ("Tom", r"C:\tom\notes", r"C:\███\notes"),
        ("Raj Patel", "raj_patel_is raj.patel@x.org Raj\nPatel", "█████████_is █████████@x.org █████████"),
        ("Jean-Luc", "jean_luc, Jean Luc", "████████, ████████"),
        ("田中", "昨日田中さんに", "昨日██さんに"),
        ("C++", "C++ and C", "███ and C"),
        ("ana", "ana ana ana", "███ ███ ███"),
    ],
)
def test_a_name_is_blanked_in_every_spelling(name, text, expected):
    assert Names([name]).blank(text) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Graz", "grazing"),
        ("Donald", "McDonald"),
        ("Raj Patel", "I met Raj. Patel came later."),
        ("-5", "5 and 1.5"),
        ("राम", "रामायण"),
        ("\u0301", "e\u0301"),
    ],
)
def test_other_words_are_left_alone(name, text):
    assert not Names([name]).occur_in(text)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    before=st.text(max_size=20),
    name=st.sampled_from(["Zoë Strauß", "Жанна", "𠮷田", "O'Neil", "Ὀδυσσεύς"]),
    after=st.text(max_size=20),
    write=st.sampled_from([str, str.upper, json.dumps, quote, lambda text: json.dumps(json.dumps(text))]),
)
def test_blanking_keeps_the_length_and_leaves_no_name(before, name, after, write):
    names, text = Names([name]), write(f"{before}\n{name}\n{after}")
    blank = names.blank(text)

    assert names.occur_in(text)
    assert len(blank) == len(text)
    assert not names.occur_in(blank)


def test_a_long_name_that_nearly_matches_everywhere_is_not_tried_at_every_word():
    """With backtracking this takes a thousand million steps, and runs into the tests' time limit."""
    assert not Names(["a " * 4999 + "b"]).occur_in("b " + "a " * 200_000)
