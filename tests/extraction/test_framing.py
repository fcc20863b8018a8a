"""What a message is comes before what it says."""

import pytest


def test_a_pasted_chat_gives_each_speaker_their_own_facts(read):
    text = "Mira: I live in Tallinn.\nJonas: I'm allergic to shellfish."
    assert read(text) == ["Mira | lives_in | Tallinn", "Jonas | allergic_to | shellfish"]


def test_in_a_pasted_chat_with_a_model_only_the_user_states_anything(read):
    assert read("User: I live in Graz.\nAssistant: I live in Paris.") == ["user | lives_in | Graz"]


def test_a_gateways_header_and_stamp_give_nothing(read):
    text = "Channel: telegram\n\n[Tue 2026-03-03 09:12 CET] I moved to Utrecht."
    assert read(text) == ["user | lives_in | Utrecht"]


def test_a_notes_own_keys_are_no_header(read):
    assert read("Timezone: CET\n\nI live in Graz.") == ["user | time_zone | CET", "user | lives_in | Graz"]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-03 09:12:44 ERROR worker uses Redis 7\n2026-03-03 09:12:45 INFO I live in Oslo",
        "Please edit this letter:\nDear Sir, I live in Lagos and I work at Shell.",
        "Proofread the following\n\nI am a nurse and I live in Leeds.",
        "From: Bo <bo@example.com>\nSubject: news\n\nI moved to Riga.",
        "<system-reminder>\nI live in Monaco.\n</system-reminder>",
        "```\nI live in Graz.\n```",
        "> I live in Graz.",
    ],
)
def test_what_is_pasted_states_nothing(read, text):
    assert read(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Anna arbeitet in Wien.",
        "Trabajo en Telefónica desde marzo.",
        "J'habite à Lyon avec ma femme.",
        "Я живу в Казани.",
    ],
)
def test_another_language_gives_no_fact(read, text):
    assert read(text) == []


def test_product_names_do_not_make_a_note_foreign(read):
    assert read("uses pnpm and vitest") == ["user | uses | pnpm", "user | uses | vitest"]


def test_a_note_is_about_its_topic(read):
    assert read("Allergic to peanuts", topic="Marit") == ["Marit | allergic_to | peanuts"]
    assert read("I'm allergic to latex", topic="Marit") == ["user | allergic_to | latex"]
