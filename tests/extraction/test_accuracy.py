"""A floor under the models, on text that was written for this test and never trained on."""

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
    "pls always answer in Spanish from now on": {"Spanish": "rule prefers"},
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
# An earlier message, a later one, and whether the earlier value is then over.
CHANGES = [
    ("I bank with Nordea", "closed my Nordea account, fees were silly", "Nordea", True),
    (
        "I work at Kestrel Logistics",
        "handed in my laptop at Kestrel today, that's me done there",
        "Kestrel",
        True,
    ),
    ("we use Jest for the tests", "we're on Vitest now, update the snippet", "Jest", True),
    ("my physio is Hanne", "got a new physio, Torbjørn, much gentler", "Hanne", True),
    ("I weigh 88kg", "down to 83kg this morning!", "88", True),
    ("I love sushi", "gone right off sushi since that food poisoning", "sushi", True),
    ("I have a rabbit", "our rabbit died on Monday, the kids are in bits", "rabbit", True),
    ("I subscribe to Mubi", "cancelled Mubi, never watched it", "Mubi", True),
    ("I smoke cigars", "six weeks since I quit smoking", "cigars", True),
    ("I'm on the Starter plan", "upgraded to Business yesterday", "Starter", True),
    ("I speak Finnish", "I speak Estonian too", "Finnish", False),
    ("I work at Kestrel Logistics", "some days I could just quit, honestly", "Kestrel", False),
    ("I live in Ghent", "my sister just moved to Ostend", "Ghent", False),
    ("I drive a Panda", "renting a Golf for the weekend", "Panda", False),
    ("I play squash", "took up padel as well", "squash", False),
    ("I take ramipril", "should I stop the ramipril before surgery?", "ramipril", False),
    ("I own a kayak and a canoe", "sold the canoe", "kayak", False),
    ("we use Django for the api", "we use Svelte for the frontend now", "Django", False),
]


def test_most_facts_are_found_and_nearly_all_that_are_kept_are_true(extract):
    found, true = [], []
    for text, wanted in MESSAGES.items():
        claims = [claim for claim in extract(text).claims if claim.kind == "assert"]
        right = [
            [value in claim.object and claim.predicate in fitting.split() for claim in claims]
            for value, fitting in wanted.items()
        ]
        found += map(any, right)
        true += [any(row[index] for row in right) for index in range(len(claims))]
    assert sum(found) / len(found) >= 0.8
    assert sum(true) / len(true) >= 0.8


def test_most_changes_land_and_no_near_miss_does(extract):
    landed = {True: [], False: []}
    for first, later, value, over in CHANGES:
        stored = [claim for claim in extract(first).claims if value in claim.object]
        assert stored, first
        claims = extract(first, later).claims
        named = any(
            value in (claim.replaces or "") or (claim.kind != "assert" and value in claim.object)
            for claim in claims
        )
        slot = stored[0].subject, stored[0].predicate
        landed[over].append(
            named
            or any(c.kind == "assert" and (c.subject, c.predicate) == slot and slot[1] in ONE for c in claims)
        )
    assert sum(landed[True]) >= 8
    assert not any(landed[False])


ONE = ("works_at", "lives_in", "weight", "on_plan", "physio_is")
