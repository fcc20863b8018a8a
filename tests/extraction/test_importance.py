import pytest


@pytest.mark.parametrize("text", ["ok thanks!", "Haha, nice one.", "Thanks, Maria!", "How are you today?"])
def test_chatter_fades_in_days(extract, text):
    assert extract(text).importance < 0.2


@pytest.mark.parametrize(
    "text",
    [
        "I'm allergic to penicillin.",
        "My name is Ana Reis.",
        "I was diagnosed with epilepsy.",
    ],
)
def test_identity_and_health_last_years(extract, text):
    assert extract(text).importance > 0.9


def test_nearly_all_instructions_last_years(extract):
    texts = [
        "Never deploy on a Friday.",
        "Always give me metric units.",
        "Don't call me sir.",
        "From now on, keep your answers short.",
        "stop apologising in every reply",
    ]
    fading = [text for text in texts if extract(text).importance <= 0.9]
    assert len(fading) <= 1, fading


def test_a_decision_outlasts_an_anecdote_and_that_a_passing_remark(extract):
    texts = ["I had a sandwich.", "I saw Ana in Porto last week.", "We decided to drop the mobile app."]
    slight, detailed, decided = (extract(text).importance for text in texts)
    assert slight < detailed < decided


def test_text_that_cannot_be_read_is_not_taken_for_chatter(extract):
    assert extract("小林住在京都").importance == 0.5
