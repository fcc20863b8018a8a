"""What a message does to the facts before it, through a real memory."""

from datetime import date, timedelta

import pytest

# The messages; the objects that are current afterwards; and those that have ended.
CHANGES = [
    (["I use Vim.", "I switched from Vim to Zed."], {"Zed"}, {"Vim"}),
    (["I use Vim.", "I use Grafana.", "Switched to Zed."], {"Zed", "Grafana"}, {"Vim"}),
    (["Our builds run on Travis.", "We replaced Travis with Buildkite."], {"Buildkite"}, {"Travis"}),
    (["We manage state with Redux.", "Ripped out Redux and put in Zustand."], {"Zustand"}, {"Redux"}),
    (["I drink coffee.", "I drink rooibos instead of coffee."], {"rooibos"}, {"coffee"}),
    (["I own a kayak and a canoe.", "Sold the kayak."], {"canoe"}, {"kayak"}),
    (["I smoke cigars.", "I quit smoking."], set(), {"cigars"}),
    (["I work at Borel.", "I no longer work at Borel."], set(), {"Borel"}),
    (["I work at Borel.", "Got laid off yesterday."], set(), {"Borel"}),
    (["I work at Borel.", "Joined Tessel today."], {"Tessel"}, {"Borel"}),
    (["I have a parking permit.", "My parking permit expired."], {"expired"}, {"parking permit"}),
    (["I used to live in Oslo."], set(), {"Oslo"}),
    (
        ["I take naproxen for my knee.", "They put me on celecoxib for my knee instead."],
        {"celecoxib"},
        {"naproxen"},
    ),
    (
        ["We use Go for the API and Elm for the site.", "We use Rust for the API now."],
        {"Rust", "Elm"},
        {"Go"},
    ),
    (["My rent is 900 euros.", "Rent went up to 950 euros."], {"950 euros"}, {"900 euros"}),
    (
        ["We have 1,200 subscribers.", "Just hit 2,000 subscribers!"],
        {"2,000 subscribers"},
        {"1,200 subscribers"},
    ),
    (["My dentist is Dr. Oye.", "I've changed dentists, I see Dr. Marsh now."], {"Dr. Marsh"}, {"Dr. Oye"}),
    (["I use Android.", "Switched to iOS.", "Went back to Android."], {"Android"}, {"Android", "iOS"}),
    (["I don't eat fish.", "I eat fish now."], {"fish"}, {"fish"}),
    (["I speak French.", "I speak German now."], {"French", "German"}, set()),
    (["I use Vim.", "I also use Zed now."], {"Vim", "Zed"}, set()),
    (["I own a laptop.", "I left my laptop at home."], {"laptop"}, set()),
    (["I live in Oslo.", "I moved the database to Postgres."], {"Oslo", "Postgres"}, set()),
    (["I live in Oslo.", "I'm moving to Graz."], {"Oslo", "Graz"}, set()),
    (["I live in Oslo.", "Back in 2019 I lived in Lima."], {"Oslo"}, {"Lima"}),
    (["I use Vim.", "My sister uses Emacs.", "My sister switched to Zed."], {"Vim", "Zed"}, {"Emacs"}),
]


@pytest.mark.parametrize("batched", [False, True], ids=["one by one", "in one batch"])
@pytest.mark.parametrize(("texts", "current", "ended"), CHANGES, ids=[" ".join(each[0]) for each in CHANGES])
def test_a_change_ends_what_it_should_and_nothing_else(memory, texts, current, ended, batched):
    items = [
        {"content": text, "at": date(2025, 1, 1) + timedelta(days=30 * n)} for n, text in enumerate(texts)
    ]
    for batch in [items] if batched else [[item] for item in items]:
        memory.add_many(batch)
    history = memory.facts(include_history=True)
    assert {fact.object for fact in memory.facts()} == current
    # What a message says is over may be noted beside the fact that it ended.
    assert ended <= {fact.object for fact in history if fact.valid_to}


def test_a_retired_taste_ends_under_any_wording(memory):
    memory.add("I love Ursula Le Guin's novels.", at="2025-01-01")
    memory.add("I used to be really into Ursula Le Guin, but lately I'm drawn to Lem.", at="2025-02-01")
    assert [(fact.predicate, fact.object) for fact in memory.facts()] == [("likes", "Lem")]
