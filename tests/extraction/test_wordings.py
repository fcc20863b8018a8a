"""Less direct ways to tell of a change, and their lookalikes that change nothing."""

import pytest

# The earlier message; the later one; and the value that it ends or replaces.
ENDED = {
    "idiom": ("I host a podcast.", "Pulled the plug on the podcast.", "podcast"),
    "idiom as a governor": (
        "I subscribe to Audible.",
        "Finally got around to cancelling Audible.",
        "Audible",
    ),
    "named scope": ("I use Amex for travel.", "Travel goes on my Mastercard now.", "Amex"),
    "old value as the reason": (
        "We use Mailchimp.",
        "Mailchimp got too dear so we're on Buttondown now.",
        "Mailchimp",
    ),
    "out and in": ("We track bugs in Bugzilla.", "Bugzilla is out, YouTrack is in.", "Bugzilla"),
    "new agent": ("PR 310 is reviewed by Anouk.", "Piet is reviewing PR 310 now.", "Anouk"),
    "one kind": ("Borel receives invoices by post.", "Borel has opted for email instead.", "post"),
    "alike prepositions": ("US orders ship from Reno.", "US orders now ship out of Tulsa.", "Reno"),
    "family of predicates": ("My car is a Corolla.", "I drive a Leaf now.", "Corolla"),
    "rearranged": ("The conference is held in Vienna.", "The conference will be in Graz.", "Vienna"),
    "purpose of replacing": ("I drive an Audi.", "I got a Porsche to replace the Audi.", "Audi"),
    "chosen over": ("We use Redux.", "We've gone with Zustand over Redux.", "Redux"),
    "passive in favour of": (
        "We deploy with Ansible.",
        "Ansible was retired in favour of Pulumi.",
        "Ansible",
    ),
    "giving way": ("The frontend uses Webpack.", "Webpack has given way to Vite.", "Webpack"),
    "scope as the subject": (
        "We use REST for the internal API.",
        "The internal API was converted to gRPC.",
        "REST",
    ),
    "done doing": (
        "Our error tracking is Rollbar.",
        "We're done migrating error tracking to Sentry.",
        "Rollbar",
    ),
    "announced value": (
        "Our wifi password is tulip44.",
        "changed the wifi password, it's orchid91 now",
        "tulip44",
    ),
    "short name of a plan": ("Borel is on the Pro plan.", "Borel downgraded to Free.", "Pro plan"),
    "reading": ("My cholesterol is 6.2.", "The test puts my cholesterol at 4.9.", "6.2"),
    "remainder": ("I owe 4000 on my credit card.", "Only 2500 left on the credit card!", "4000"),
    "count in a fragment": (
        "I have 300 followers.",
        "That post blew up, 4,200 followers now!",
        "300 followers",
    ),
    "letting go": ("We have a cleaner.", "We let the cleaner go last month.", "cleaner"),
    "not renewed": (
        "Borel has a support contract.",
        "Borel did not renew the support contract.",
        "support contract",
    ),
    "long untouched": ("I eat meat.", "Haven't touched meat since January.", "meat"),
    "passive ceasing": ("The app supports XML.", "XML is no longer supported.", "XML"),
    "taken out of": ("The pipeline uses Spark.", "We took Spark out of the pipeline.", "Spark"),
    "taken away": ("I have a parking space.", "They took away my parking space.", "parking space"),
    "reduced passive": ("Takes ibuprofen.", "Ibuprofen stopped due to stomach pain.", "ibuprofen"),
    "redundancy": ("I work at Borel.", "I was made redundant.", "Borel"),
    "there": ("I work at Borel.", "I don't work there anymore.", "Borel"),
    "stint": ("I'm on the parish council.", "My term on the parish council ended.", "parish council"),
    "noun of the tie": ("The build depends on Boost.", "Got rid of the Boost dependency.", "Boost"),
    "evaluated, then adopted": (
        "Evaluating Fastify for the main service.",
        "Migrated main service to Fastify.",
        "Fastify",
    ),
    "weighed, then done": ("I'm thinking of moving to Graz.", "We moved to Graz!", "Graz"),
    "noun after a switch": ("I eat chicken for lunch.", "I switched to fish for lunch.", "chicken"),
    "phrasal verb after 's": ("Tom plays rugby.", "Tom's packed in rugby.", "rugby"),
    "has gone": ("I own a Peloton.", "The Peloton's gone.", "Peloton"),
    "time spent on it": (
        "I keep my notes in Evernote.",
        "Spent the weekend moving my notes from Evernote into Obsidian.",
        "Evernote",
    ),
    "setting": ("The log level is INFO.", "Set the log level to DEBUG.", "INFO"),
    "handed on": ("The Acme account is managed by Dana.", "The Acme account was handed to Lars.", "Dana"),
    "passive of a scope": (
        "We deploy workers with Nomad.",
        "Workers are deployed with Kubernetes now.",
        "Nomad",
    ),
    "moving to a time": ("Standup is at 9:30.", "Standup's moving to 10:15 as of today.", "9:30"),
    "it, of an address": (
        "My email is a@x.example.",
        "Please update my email, it's b@y.example now.",
        "a@x.example",
    ),
    "correction": ("My address is 12 High Street.", "Correction: it's 21 High Street.", "12 High Street"),
    "change of plan": ("The offsite is in Lisbon.", "Change of plan: the offsite is in Porto.", "Lisbon"),
    "let go": ("I work at Borel.", "Borel let me go last week.", "Borel"),
    "we, of our firm": ("Our shop stocks Lavazza.", "We stopped stocking Lavazza.", "Lavazza"),
    "unit joined to its number": ("My salary is 60k.", "I'm on 68k now.", "60k"),
    "days": ("We meet on Mondays.", "We meet on Wednesdays from now on.", "Mondays"),
    "stolen": ("I own a motorbike.", "Someone stole my motorbike.", "motorbike"),
    "a role no longer seen": ("My physio is Hana.", "I've stopped going to physio.", "Hana"),
    "not for me": ("I like horror films.", "Horror films just aren't for me anymore.", "horror films"),
    "another instrument": ("I play the cello.", "I've put the cello aside.", "cello"),
    "near amount": ("My salary is 52,000.", "I'm on 58,000 now.", "52,000"),
    "joined instead": ("I'm a member of PureGym.", "I joined Nuffield instead.", "PureGym"),
}

KEPT = {
    "going on": ("I use Linear.", "Been using Linear all week."),
    "reach gathers": ("We ship to Canada.", "We now ship to Mexico."),
    "rumour": ("The deadline is March 3.", "Rumour has it the deadline is moving to April 9."),
    "handling": ("I have a dog.", "Took the dog out this morning."),
    "closing a tool": ("I use Jira.", "I closed Jira and went for lunch."),
    "a machine stops": ("I have a car.", "The car stopped."),
    "short pause": ("I drink coffee.", "I haven't had coffee since yesterday."),
    "renewal pending": ("I have a railcard.", "I haven't renewed the railcard yet."),
    "of the moment": ("I drink tea.", "I'm having coffee now."),
    "whereabouts": ("I use Slack for work.", "I'm at Starbucks for work now."),
    "place of a scope": ("I use Uber for the airport.", "The airport is in Luton now."),
    "recipient": ("I use Excel for budgets.", "Budgets go to Marianne now."),
    "liked, not adopted": ("Evaluating Fastify.", "I like Fastify."),
    "plan to part with": ("I plan to sell the kayak.", "I own a kayak."),
    "nobody did": ("The deadline is March 3.", "Nobody has agreed to move the deadline to April 9."),
    "somebody else's address": ("My email is a@x.example.", "Bo wrote, it's b@y.example now."),
    "more days": ("I swim on Mondays.", "I swim on Fridays too."),
}

STATED = [
    ("Tailwind drives me up the wall.", "user | dislikes | Tailwind"),
    ("I've developed a taste for whisky.", "user | likes | whisky"),
    ("That virus put me off cruises.", "user | dislikes | cruises"),
    ("Pregnancy has made me hate blue cheese.", "user | dislikes | blue cheese"),
    ("Can't get enough of poetry.", "user | likes | poetry"),
    ("Greetings from my new home in Krakow!", "user | lives_in | Krakow"),
    ("Moved to Darwin for work.", "user | lives_in | Darwin"),
    ("Settled in Salzburg last month.", "user | lives_in | Salzburg"),
    ("I've also lived in Chile.", "past user | lives_in | Chile"),
    ("Borel hired me.", "user | works_at | Borel"),
    ("They made me design lead!", "user | works_as | design lead"),
    ("Senior analyst as of Monday.", "user | works_as | Senior analyst"),
    ("My new manager's Petra Lisowska.", "user | manager | Petra Lisowska"),
    ("Send it to my manager, Ingvar Holm.", "user | manager | Ingvar Holm"),
    ("You can reach me on 555-0110.", "user | phone_number | 555-0110"),
    ("Our team lead is Oyelaran.", "user | team_lead_is | Oyelaran"),
    ("Ewa is back as our manager.", "user | manager | Ewa"),
    ("The audit takes place on May 9.", "audit | scheduled_for | May 9"),
    ("Can no longer stand puns.", "user | dislikes | puns"),
    ("Ito is a Zed user.", "Ito | uses | Zed"),
    ("Who was I kidding, I drink coffee.", "user | drinks | coffee"),
    ("My pulse was 58 this morning.", "user | pulse_is | 58"),
    ("My goal is losing weight.", "user | goal_is | losing weight"),
    ("I collect vinyl records.", "user | collects | vinyl records"),
    ("I'm scared of dogs.", "user | afraid_of | dogs"),
    ("Address: 4 Elm Road, Leeds", "user | address | 4 Elm Road"),
    ("I hired Tom Weiss as my accountant.", "user | accountant_is | Tom Weiss"),
    ("Make Lucia my emergency contact.", "user | emergency_contact_is | Lucia"),
    ("I have 4000 euros in savings.", "user | savings_is | 4000 euros"),
    ("im dating jordan", "user | dates | jordan"),
    ("Been using Linear for tickets.", "user | uses | Linear | @tickets"),
    ("Add walnuts to my allergies.", "user | allergic_to | walnuts"),
    ("I drink whole milk.", "user | drinks | whole milk"),
    ("Guess who moved to Leeds!", "user | lives_in | Leeds"),
]


def ended(extraction):
    return [claim.object if claim.kind == "stop" else claim.replaces for claim in extraction.claims]


@pytest.mark.parametrize(("earlier", "later", "value"), ENDED.values(), ids=ENDED)
def test_an_indirect_change_ends_the_old_value(extract, earlier, later, value):
    assert value in ended(extract(earlier, later))


@pytest.mark.parametrize(("earlier", "later"), KEPT.values(), ids=KEPT)
def test_a_lookalike_ends_nothing(extract, earlier, later):
    assert not any(ended(extract(earlier, later)))


@pytest.mark.parametrize(("text", "claim"), STATED)
def test_an_indirect_wording_states_its_fact(read, text, claim):
    assert claim in read(text)


def test_a_verb_of_status_sets_a_known_status(read):
    assert read("Ticket 77 is closed.", "Reopened Ticket 77.") == ["Ticket 77 | status | reopened"]


def test_an_adopted_value_does_not_take_the_tentative_slot(read):
    claims = read("Evaluating Fastify for the main service.", "Migrated main service to Fastify.")
    assert claims[-1] == "user | uses | Fastify | @main service"


def test_again_returns_a_value_to_the_slot_that_lost_it(extract):
    earlier = "My browser is Firefox.", "My browser is Brave now."
    assert "Brave" in ended(extract(*earlier, "So it's Firefox again."))


def test_a_known_key_is_restated_without_a_colon(read):
    assert read("Timezone: PST", "timezone now CET") == ["user | time_zone | CET"]


def test_a_spoilt_taste_takes_back_only_a_liking(read):
    spoilt = "I can't even look at oysters now."
    assert read("I love oysters.", spoilt) == ["user | dislikes | oysters"]
    assert "user | dislikes | oysters" not in read(spoilt)
