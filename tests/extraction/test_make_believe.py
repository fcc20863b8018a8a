"""What is played, joked or known to be wrong states nothing."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "In this role-play I live in Paris.",
        "In my novel, I work at Tessel.",
        "In another life I live in Lisbon.",
        "For the sake of argument, our budget is 9000 euros.",
        "Pretend that you are my travel agent. I live in Monaco.",
        "Let's do a role play. I live in Paris. I work at Chanel.",
        "I moved to Mars. Just kidding!",
        "I moved to Mars, just kidding.",
        "The wiki wrongly says that the deadline is April 9.",
        "My old CV says I live in Galway.",
    ],
)
def test_it_states_nothing(read, text):
    assert read(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Pretend that you are my agent. I live in Monaco. In real life I live in Graz.",
        "Imagine my surprise! I live in Graz now.",
        "I moved to Mars. Just kidding! I live in Graz.",
        "I moved to Mars. Just kidding, I live in Graz.",
    ],
)
def test_what_is_said_in_earnest_beside_it_stands(read, text):
    assert read(text) == ["user | lives_in | Graz"]


def test_a_game_ends_with_its_message(read):
    assert read("Let's do a role play.", "I live in Graz.") == ["user | lives_in | Graz"]
