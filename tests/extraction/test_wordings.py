"""Less direct ways to tell of a fact or a change, and lookalikes that change nothing.

A trained model gets a share of these right, so each list has a floor.
"""

from datetime import date

# The earlier message, the later one, the value that ends, and the one that takes its place.
ENDED = [
    ("The audit is due on May 2.", "The deadline for the audit is June 9.", "May 2", "June 9"),
    ("The north region is handled by Anke.", "Farah handles the north region now.", "Anke", "Farah"),
    ("I host a podcast.", "Pulled the plug on the podcast.", "podcast", None),
    ("I subscribe to Audible.", "Finally got around to cancelling Audible.", "Audible", None),
    ("I use Amex for travel.", "Travel goes on my Mastercard now.", "Amex", "Mastercard"),
    ("We use Mailchimp.", "Mailchimp got too dear so we're on Buttondown now.", "Mailchimp", "Buttondown"),
    ("We track bugs in Bugzilla.", "Bugzilla is out, YouTrack is in.", "Bugzilla", "YouTrack"),
    ("PR 310 is reviewed by Anouk.", "Piet is reviewing PR 310 now.", "Anouk", "Piet"),
    ("Borel receives invoices by post.", "Borel has opted for email instead.", "post", "email"),
    ("US orders ship from Reno.", "US orders now ship out of Tulsa.", "Reno", "Tulsa"),
    ("My car is a Corolla.", "I drive a Leaf now.", "Corolla", "Leaf"),
    ("The conference is held in Vienna.", "The conference will be in Graz.", "Vienna", "Graz"),
    ("I drive an Audi.", "I got a Porsche to replace the Audi.", "Audi", "Porsche"),
    ("We use Redux.", "We've gone with Zustand over Redux.", "Redux", "Zustand"),
    ("We deploy with Ansible.", "Ansible was retired in favour of Pulumi.", "Ansible", "Pulumi"),
    ("The frontend uses Webpack.", "Webpack has given way to Vite.", "Webpack", "Vite"),
    ("We use REST for the internal API.", "The internal API was converted to gRPC.", "REST", "gRPC"),
    ("Our error tracking is Rollbar.", "We're done migrating error tracking to Sentry.", "Rollbar", "Sentry"),
    ("Our wifi password is tulip44.", "changed the wifi password, it's orchid91 now", "tulip44", "orchid91"),
    ("Borel is on the Pro plan.", "Borel downgraded to Free.", "Pro plan", "Free"),
    ("My cholesterol is 6.2.", "The test puts my cholesterol at 4.9.", "6.2", "4.9"),
    ("I owe 4000 on my credit card.", "Only 2500 left on the credit card!", "4000", "2500"),
    ("I have 300 followers.", "That post blew up, 4,200 followers now!", "300 followers", "4,200"),
    ("We have a cleaner.", "We let the cleaner go last month.", "cleaner", None),
    ("Borel has a support contract.", "Borel did not renew the support contract.", "support contract", None),
    ("I eat meat.", "Haven't touched meat since January.", "meat", None),
    ("The app supports XML.", "XML is no longer supported.", "XML", None),
    ("The pipeline uses Spark.", "We took Spark out of the pipeline.", "Spark", None),
    ("I have a parking space.", "They took away my parking space.", "parking space", None),
    ("Takes ibuprofen.", "Ibuprofen stopped due to stomach pain.", "ibuprofen", None),
    ("I work at Borel.", "I was made redundant.", "Borel", None),
    ("I work at Borel.", "I don't work there anymore.", "Borel", None),
    ("I'm on the parish council.", "My term on the parish council ended.", "parish council", None),
    ("The build depends on Boost.", "Got rid of the Boost dependency.", "Boost", None),
    ("Evaluating Fastify for the main service.", "Migrated main service to Fastify.", "Fastify", "Fastify"),
    ("I'm thinking of moving to Graz.", "We moved to Graz!", "Graz", "Graz"),
    ("I eat chicken for lunch.", "I switched to fish for lunch.", "chicken", "fish"),
    ("Tom plays rugby.", "Tom's packed in rugby.", "rugby", None),
    ("I own a Peloton.", "The Peloton's gone.", "Peloton", None),
    (
        "I keep my notes in Evernote.",
        "Spent the weekend moving my notes from Evernote into Obsidian.",
        "Evernote",
        "Obsidian",
    ),
    ("The log level is INFO.", "Set the log level to DEBUG.", "INFO", "DEBUG"),
    ("The Acme account is managed by Dana.", "The Acme account was handed to Lars.", "Dana", "Lars"),
    ("We deploy workers with Nomad.", "Workers are deployed with Kubernetes now.", "Nomad", "Kubernetes"),
    ("Standup is at 9:30.", "Standup's moving to 10:15 as of today.", "9:30", "10:15"),
    (
        "My email is a@x.example.",
        "Please update my email, it's b@y.example now.",
        "a@x.example",
        "b@y.example",
    ),
    ("My address is 12 High Street.", "Correction: it's 21 High Street.", "12 High Street", "21 High Street"),
    ("The offsite is in Lisbon.", "Change of plan: the offsite is in Porto.", "Lisbon", "Porto"),
    ("I work at Borel.", "Borel let me go last week.", "Borel", None),
    ("Our shop stocks Lavazza.", "We stopped stocking Lavazza.", "Lavazza", None),
    ("My salary is 60k.", "I'm on 68k now.", "60k", "68k"),
    ("We meet on Mondays.", "We meet on Wednesdays from now on.", "Mondays", "Wednesdays"),
    ("I own a motorbike.", "Someone stole my motorbike.", "motorbike", None),
    ("My physio is Hana.", "I've stopped going to physio.", "Hana", None),
    ("I like horror films.", "Horror films just aren't for me anymore.", "horror films", None),
    ("I play the cello.", "I've put the cello aside.", "cello", None),
    ("My salary is 52,000.", "I'm on 58,000 now.", "52,000", "58,000"),
    ("I'm a member of PureGym.", "I joined Nuffield instead.", "PureGym", "Nuffield"),
]
KEPT = [
    ("I use Linear.", "Been using Linear all week."),
    ("We ship to Canada.", "We now ship to Mexico."),
    ("The deadline is March 3.", "Rumour has it the deadline is moving to April 9."),
    ("I have a dog.", "Took the dog out this morning."),
    ("I use Jira.", "I closed Jira and went for lunch."),
    ("I have a car.", "The car stopped."),
    ("I drink coffee.", "I haven't had coffee since yesterday."),
    ("I have a railcard.", "I haven't renewed the railcard yet."),
    ("I drink tea.", "I'm having coffee now."),
    ("I use Slack for work.", "I'm at Starbucks for work now."),
    ("I use Uber for the airport.", "The airport is in Luton now."),
    ("I use Excel for budgets.", "Budgets go to Marianne now."),
    ("Evaluating Fastify.", "I like Fastify."),
    ("I plan to buy a kayak.", "I own a canoe."),
    ("The deadline is March 3.", "Nobody has agreed to move the deadline to April 9."),
    ("My email is a@x.example.", "Bo wrote, it's b@y.example now."),
    ("I swim on Mondays.", "I swim on Fridays too."),
]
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


def before_and_after(memory, number, earlier, later):
    """The facts that the first message gave, and those that hold after the second."""
    own = memory.for_namespace(f"{memory.namespace}-{number}")
    first = own.add(earlier, at=date(2025, 1, 1)).added
    own.add(later, at=date(2025, 2, 1))
    return first, own.facts(as_of=date(2025, 2, 2))


def test_an_indirect_change_ends_the_old_value_and_states_the_new(memory):
    missed = []
    for number, (earlier, later, old, new) in enumerate(ENDED):
        first, holding = before_and_after(memory, number, earlier, later)
        stated = {fact.id for fact in first if old.split()[0] in fact.object}
        landed = new is None or any(new in fact.object for fact in holding)
        if not (stated and stated.isdisjoint(fact.id for fact in holding) and landed):
            missed.append(later)
    assert len(missed) <= 0.33 * len(ENDED), missed


def test_a_lookalike_seldom_ends_a_fact(memory):
    unread, ended = [], []
    for number, (earlier, later) in enumerate(KEPT):
        first, holding = before_and_after(memory, number, earlier, later)
        unread += [earlier] * (not first)
        ended += [later] * (not {fact.id for fact in first} <= {fact.id for fact in holding})
    assert unread == []
    assert len(ended) <= 0.3 * len(KEPT), ended


def test_an_indirect_wording_states_its_value(extract):
    missed = [
        text
        for text, value in STATED
        if not any(value.split()[-1] in claim.object for claim in extract(text).claims)
    ]
    assert len(missed) <= 0.3 * len(STATED), missed
