"""One sentence, and all that it states."""

import pytest

from graphmem.core.vocabulary import Predicate, Vocabulary

STATEMENTS = {
    "Bo plays chess.": ["Bo | plays | chess"],
    "I work for Borel.": ["user | works_at | Borel"],
    "I'm allergic to shellfish.": ["user | allergic_to | shellfish"],
    "I'm vegan.": ["user | diet | vegan"],
    "She's not here, but I am a nurse at Larkin Clinic.": [
        "user | works_as | nurse",
        "user | works_at | Larkin Clinic",
    ],
    "My locker code is ZX41.": ["user | locker_code_is | ZX41"],
    "Kwame is my manager.": ["user | manager | Kwame"],
    "The capital of Peru is Lima.": ["Peru | capital_is | Lima"],
    "Lima is the capital of Peru.": ["Peru | capital_is | Lima"],
    "The Prime Minister of Freedonia is Rufus Firefly.": ["Freedonia | prime_minister_is | Rufus Firefly"],
    "The instrument that Bo plays is the oboe.": ["Bo | plays | oboe"],
    "My colleague Radu lives in Iasi.": ["user | has_colleague | Radu", "Radu | lives_in | Iasi"],
    "I speak Polish and German.": ["user | speaks | Polish", "user | speaks | German"],
    "Ana and Bo live in Oslo.": ["Ana | lives_in | Oslo", "Bo | lives_in | Oslo"],
    "I live in Trinidad and Tobago.": ["user | lives_in | Trinidad and Tobago"],
    "Ana, who lives in Oslo, works at Borel.": ["Ana | lives_in | Oslo", "Ana | works_at | Borel"],
    "Borel was founded by Ana Reis.": ["Borel | founded_by | Ana Reis"],
    "Let It Rain was written by Ana Reis.": ["Let It Rain | written_by | Ana Reis"],
    "I weigh 71.5 kg.": ["user | weight | 71.5 kg"],
    "I'm 34 years old.": ["user | age | 34"],
    "I take 20 mg of citalopram.": ["user | dose | 20 mg | @citalopram", "user | takes | citalopram"],
    "The app runs on Node 22.": ["app | runs_on | Node 22"],
    "Timezone: CET": ["user | time_zone | CET"],
    "Prefers tabs": ["user | prefers | tabs"],
    "Allergic to latex.": ["user | allergic_to | latex"],
    "i live in porto lol": ["user | lives_in | porto"],
    "Ha, what a day! Anyway, I work at Borel, can you draft a bio?": ["user | works_at | Borel"],
    "Bo juggles torches.": ["Bo | juggles | torches"],
    "I don't eat pork.": ["user | does_not_eat | pork"],
    "I can't stand celery.": ["user | dislikes | celery"],
    "I'm really into bouldering.": ["user | likes | bouldering"],
    "Call me Bobby.": ["user | goes_by | Bobby"],
    "We use Go for the backend and Elm for the site.": [
        "user | uses | Go | @backend",
        "user | uses | Elm | @site",
    ],
    "I speak German at work.": ["user | speaks | German"],
    "I keep my notes in Obsidian.": ["user | uses | Obsidian"],
    "Evaluating Deno for the worker": ["user | considering | Deno | @worker"],
    "I want to move to Graz.": ["user | plans_to_move_to | Graz"],
    "I'm planning to move to Graz.": ["user | plans_to_move_to | Graz"],
}
NOT_FACTS = [
    "Do I live in Graz?",
    "where does Ana work",
    "If I lived in Graz, I would cycle more.",
    "I'll move to Graz if I get the job.",
    "I wish I worked at Borel.",
    "I'd love to own a boat.",
    "Suppose the rent is 900.",
    "Bo thinks I should switch to Linux.",
    "Ana suggested moving to Postgres.",
    "I almost moved to York.",
    "I nearly got into a fight last week, it was so scary.",
    "Omg I'd happily live in Lima instead!!",
    "hey, do you like basketball?",
    "Is there anybody here who knows something about Debian?",
    "I haven't moved to Graz yet.",
    "Translate this: I live in Madrid.",
    "```\nI live in Graz.\nname = 'Ana'\n```",
    "> I live in Graz.",
    "Thanks, that's great!",
    "Vivo en Madrid con mi hermana.",
    "Ich wohne in Graz und arbeite bei Borel.",
    "小林住在京都",
    "",
]


@pytest.mark.parametrize(("text", "claims"), STATEMENTS.items())
def test_a_statement_gives_its_claims_and_no_others(read, text, claims):
    assert read(text) == claims


@pytest.mark.parametrize("text", NOT_FACTS)
def test_what_is_not_stated_gives_no_claim(read, text):
    assert read(text) == []


@pytest.mark.parametrize("role", ["assistant", "system", "tool"])
def test_a_machine_states_nothing_but_its_names_are_noted(extract, role):
    found = extract("I live in Graz.", role=role)
    assert (found.claims, found.mentions) == ((), ("Graz",))


def test_working_from_home_and_living_in_a_flat_name_no_employer_or_city(read):
    assert read("I work at home.") == ["user | works_from | home"]
    assert read("I live in a flat in Porto.") == ["user | lives_in | Porto"]


def test_a_hedge_lowers_confidence(extract):
    (sure,), (unsure,) = extract("Ana lives in Oslo.").claims, extract("I think Ana lives in Oslo.").claims
    assert unsure.confidence < sure.confidence


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Hi! My locker code is ZX41. I like figs.", ["My locker code is ZX41", "I like figs"]),
        ("I own a kayak and a canoe.", ["kayak", "canoe"]),
        ("I live in Oslo and Bo lives in Riga.", ["I live in Oslo", "Bo lives in Riga"]),
    ],
)
def test_spans_hold_their_own_words_only(extract, text, spans):
    assert [text[slice(*claim.span)] for claim in extract(text).claims] == spans


def test_a_schema_names_and_rules_an_attribute(read):
    vocabulary = Vocabulary({"badge": Predicate(cardinality="many", synonyms=("locker code",))})
    assert read("My locker code is ZX41.", vocabulary=vocabulary) == ["user | badge | ZX41"]
    assert not vocabulary.rule("locker_code_is").one
    assert Vocabulary().rule("locker_code_is").one


def test_attributes_read_as_english():
    assert Vocabulary().sentence("Cy", "locker_code_is", "ZX41") == "Cy's locker code is ZX41"
    assert Vocabulary().sentence("Cy", "manager", "Bo", "sales") == "Cy's manager is Bo for sales"
