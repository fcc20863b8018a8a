"""Floors under the reader, on text that was written for these tests and never trained on."""

from datetime import UTC, datetime

import pytest

from graphmem import Context, Message, Predicate, Vocabulary

# Each sentence, and its facts.
PLAIN = {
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
}
# Each message, and the value of each fact that is worth keeping, with the predicates that would be true.
MESSAGES = {
    "quick q, im a pastry chef so im up at 3am, is a nap at noon bad": {"pastry chef": "works_as is_a"},
    "we're in Tromsø so the sun is gone till january lol, lamp recs?": {"Tromsø": "lives_in located_in"},
    "my daughter Wren has coeliac disease, what can i put in her lunchbox": {
        "Wren": "has_child has_daughter",
        "coeliac": "diagnosed_with has",
    },
    "been on metformin since the spring. is the stomach thing normal": {"metformin": "takes"},
    "I drive an old Berlingo and it makes a clicking noise when I turn left": {"Berlingo": "drives owns"},
    "honestly can't stand coriander, swap it for something": {"coriander": "dislikes"},
    "our backend is in Elixir, can you show the example in that": {"Elixir": "uses built_with written_in"},
    "Just started at Ørsted as a data analyst!! so nervous": {
        "Ørsted": "works_at",
        "data analyst": "works_as",
    },
    "i play the bassoon in a community orchestra, need reed advice": {"bassoon": "plays"},
    "my account number is 5521-907 and I was charged twice": {"5521-907": "account_number_is"},
    "I'm 67 and thinking about my pension": {"67": "age"},
    "got two greyhounds and they hate the rain": {"greyhounds": "has_pet has"},
    "Studying marine biology at Bangor, second year": {"marine biology": "studies", "Bangor": "studies_at"},
    "i dont eat pork btw": {"pork": "does_not_eat avoids"},
    "my landlord Mr Achebe never answers his phone": {"Achebe": "landlord_is has_landlord"},
    "I speak Tagalog at home with my parents": {"Tagalog": "speaks"},
    "the staging db is Postgres 16 fwiw": {
        "Postgres 16": "uses version staging_db_is is db_is runs_on built_with"
    },
    "you should really try bouldering, it's great fun": {},
    "lol my brain is fried today": {},
    "what if I quit and became a shepherd": {},
    "Do you like jazz? You seem like a jazz person": {},
    "thanks, that worked perfectly": {},
    "I wish I had a sailboat": {},
    "write a poem where I am a lighthouse keeper": {},
    "had toast, now waiting for the bus": {},
    "people say Lisbon is lovely in May": {},
    "I think that's a good idea, let me check": {},
    "haven't seen Dune yet, no spoilers": {},
    "If I have 3 apples and eat 1, how many do I have?": {},
}
# Each message, and words that must be in a fact or a note.
STATED = [
    ("I switched to decaf.", "decaf"),
    ("I lived in Graz as a kid.", "Graz"),
    ("For my novel, I moved to Graz.", "Graz"),
    ("I'm thinking of moving to Graz.", "Graz"),
    ("Tailwind drives me up the wall.", "Tailwind"),
    ("I've developed a taste for whisky.", "whisky"),
    ("That virus put me off cruises.", "cruises"),
    ("Pregnancy has made me hate blue cheese.", "blue cheese"),
    ("Can't get enough of poetry.", "poetry"),
    ("Greetings from my new home in Krakow!", "Krakow"),
    ("Moved to Darwin for work.", "Darwin"),
    ("Settled in Salzburg last month.", "Salzburg"),
    ("I've also lived in Chile.", "Chile"),
    ("Borel hired me.", "Borel"),
    ("They made me design lead!", "design lead"),
    ("Senior analyst as of Monday.", "Senior analyst"),
    ("My new manager's Petra Lisowska.", "Petra Lisowska"),
    ("Send it to my manager, Ingvar Holm.", "Ingvar Holm"),
    ("You can reach me on 555-0110.", "555-0110"),
    ("Our team lead is Oyelaran.", "Oyelaran"),
    ("Ewa is back as our manager.", "Ewa"),
    ("The audit takes place on May 9.", "May 9"),
    ("Can no longer stand puns.", "puns"),
    ("Ito is a Zed user.", "Zed"),
    ("Who was I kidding, I drink coffee.", "coffee"),
    ("My pulse was 58 this morning.", "58"),
    ("My goal is losing weight.", "losing weight"),
    ("I collect vinyl records.", "vinyl records"),
    ("I'm scared of dogs.", "dogs"),
    ("Address: 4 Elm Road, Leeds", "4 Elm Road"),
    ("I hired Tom Weiss as my accountant.", "Tom Weiss"),
    ("Make Lucia my emergency contact.", "Lucia"),
    ("I have 4000 euros in savings.", "4000 euros"),
    ("im dating jordan", "jordan"),
    ("Been using Linear for tickets.", "Linear"),
    ("Add walnuts to my allergies.", "walnuts"),
    ("I drink whole milk.", "whole milk"),
    ("Guess who moved to Leeds!", "Leeds"),
]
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
    "Act as a travel agent. I live in Monaco.",
    "I want you to act as a pilot. I work at Lufthansa.",
    "I haven't tried yoga",
    "I never played golf",
    "we don't use Redis",
    "I am not a nurse",
    "You should try places like Florence",
]
# Each message, and the category of the note that it gives. None says that it gives no instruction.
NOTES = {
    "pls always answer in Spanish from now on": "instruction",
    "Never suggest peanuts.": "instruction",
    "going forward put the summary at the top, i never read to the end": "instruction",
    "Don't commit directly to main": "instruction",
    "Just this once, skip the examples": None,
    "make this one shorter and drop the greeting": None,
    "we went with sqlite because nobody wants to run a server": "decision",
    "Decided to keep the old flat and let it out, the market is too soft to sell": "decision",
    "i still have to send the meter reading before friday": "task",
    "Dentist appointment on the 14th at 9": "task",
    "grandad passed away on sunday, help me tell the kids": "event",
    "im in Tampere all week for a trade fair, dinner ideas?": "passing",
}


def facts(extraction):
    return [each for each in extraction.claims if each.kind == "assert" and each.predicate != "noted"]


def test_most_plain_sentences_give_exactly_their_facts(read):
    wrong = {text: found for text, wanted in PLAIN.items() if set(found := read(text)) != set(wanted)}
    assert len(wrong) <= 0.25 * len(PLAIN), wrong


def test_most_facts_in_passing_are_found_and_nearly_all_that_get_a_slot_are_true(extract):
    found, true = [], []
    for text, wanted in MESSAGES.items():
        claims = facts(extract(text))
        right = [
            [value in claim.object and claim.predicate in fitting.split() for claim in claims]
            for value, fitting in wanted.items()
        ]
        found += map(any, right)
        true += [any(row[index] for row in right) for index in range(len(claims))]
    assert sum(found) / len(found) >= 0.8
    assert sum(true) / len(true) >= 0.8


def test_nearly_every_statement_is_kept_in_the_speakers_words(extract):
    missed = [
        text
        for text, value in STATED
        if not any(
            value.split()[-1] in text[slice(*claim.quote or claim.span)] for claim in extract(text).claims
        )
    ]
    assert len(missed) <= 0.1 * len(STATED), missed


def test_what_is_asked_wished_denied_or_played_mostly_gets_no_slot(extract):
    false = [text for text in NOT_FACTS if any("not" not in each.predicate for each in facts(extract(text)))]
    assert len(false) <= 0.26 * len(NOT_FACTS), false


def test_instructions_decisions_and_tasks_are_notes(extract):
    wrong = []
    for text, wanted in NOTES.items():
        notes = [each for each in extract(text).claims if each.predicate == "noted"]
        assert all(each.object == text[slice(*each.quote)] for each in notes)
        categories = {each.category for each in notes}
        wrong += [text] * (wanted not in categories if wanted else "instruction" in categories)
    assert len(wrong) <= 2, wrong


@pytest.mark.parametrize("role", ["assistant", "system", "tool"])
def test_a_machine_states_nothing_but_its_names_are_noted(extract, role):
    found = extract("I live in Graz.", role=role)
    assert (found.claims, found.mentions) == ((), ("Graz",))


def test_a_reply_is_read_with_its_question(extractor):
    at = datetime(2025, 6, 1, tzinfo=UTC)
    asked = Message(id="asked", text="Any allergies?", at=at, speaker="assistant", role="assistant")
    (found,) = extractor.extract(
        [Message(id="said", text="shellfish", at=at)], Context(Vocabulary(), [asked])
    )
    assert [(each.predicate, each.object) for each in facts(found)] == [("allergic_to", "shellfish")]


def test_facts_that_share_a_statement_each_have_their_own_span(extract):
    text = "Hi! I speak Polish and German."
    assert [(text[slice(*each.span)], text[slice(*each.quote)]) for each in facts(extract(text))] == [
        ("Polish", "I speak Polish and German"),
        ("German", "I speak Polish and German"),
    ]


@pytest.mark.parametrize(
    ("name", "synonym", "text", "value"),
    [
        ("badge", "locker code", "My locker code is ZX41.", "ZX41"),
        ("moors_at", "berths at", "I berth at Kilrush.", "Kilrush"),
    ],
)
def test_a_schemas_own_predicate_needs_no_training(read, name, synonym, text, value):
    vocabulary = Vocabulary({name: Predicate(synonyms=(synonym,))})
    assert read(text, vocabulary=vocabulary) == [f"user | {name} | {value}"]


def test_attributes_read_as_english_and_hold_one_value():
    assert Vocabulary().sentence("Cy", "locker_code_is", "ZX41") == "Cy's locker code is ZX41"
    assert Vocabulary().sentence("Cy", "manager", "Bo", "sales") == "Cy's manager is Bo for sales"
    assert Vocabulary().rule("locker_code_is").one
