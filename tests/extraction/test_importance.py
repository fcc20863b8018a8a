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
        "Never deploy on a Friday.",
        "Backups must stay in the EU.",
        "We decided to drop the mobile app.",
    ],
)
def test_identity_health_constraints_and_decisions_last_years(extract, text):
    assert extract(text).importance > 0.9


def test_detail_and_then_feeling_add_to_importance(extract):
    texts = [
        "I had a sandwich.",
        "I saw Ana in Porto last week.",
        "I was shocked to see Ana in Porto last week.",
    ]
    slight, detailed, felt = (extract(text).importance for text in texts)
    assert slight < detailed < felt < 0.9


def test_text_that_cannot_be_read_is_not_taken_for_chatter(extract):
    assert extract("小林住在京都").importance == 0.5
