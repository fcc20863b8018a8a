"""Which words count as one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.text.words import WORD, shared_start, stem, words


@pytest.mark.parametrize(
    "forms",
    ["paint paints painted painting", "city cities", "run ran running", "allergy allergies", "kid children"],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1


@pytest.mark.parametrize("pair", ["career car", "mother moth", "corner corn", "station stat", "c c++"])
def test_words_that_only_start_alike_do_not(pair):
    assert len({stem(word) for word in pair.split()}) == 2


def test_a_long_text_is_searched_for_what_the_forms_start_with():
    assert [shared_start(word) for word in ("cities", "city", "moved", "bought")] == [
        "cit",
        "cit",
        "mov",
        "bought",
    ]


@settings(derandomize=True, database=None)
@given(st.text(st.characters(codec="ascii")))
def test_plain_text_is_split_as_any_other(text):
    assert words(text) == WORD.findall(text.lower())
