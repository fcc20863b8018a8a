"""A made-up year of one user's messages, with questions whose right answers are known.

Each week has chatter, errands that matter for a fortnight, and a lasting fact that is repeated or changed.
No message is given an importance: graphmem infers it.
"""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

START = datetime(2025, 1, 1, tzinfo=UTC)
WEEKS, CHATTER_A_WEEK, ERRANDS_A_WEEK = 52, 12, 12
CHANGE_CHANCE = 0.25

OPENERS = ["Thanks", "Okay", "Great", "Hmm", "Right", "Ha", "Good morning", "Fair enough"]
CLOSERS = ["that helps.", "sounds good.", "let me think.", "talk later!", "makes sense.", "what else?"]
THINGS = "printer bike invoice boiler report garden laptop parcel sofa passport slides dishwasher".split()  # noqa: SIM905
ERRANDS = [
    "Need to sort out the {} before {}.",
    "Someone is coming about the {} on {}.",
    "Remind me to look at the {} on {}.",
    "The {} can wait until {}.",
]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "the weekend"]
LASTING = {
    "Where do I live?": ("I live in {}.", ["Porto", "Graz", "Lyon", "Riga"]),
    "Where do I work?": ("I work at {}.", ["Borel", "Halden", "Quarry Labs", "Norvik"]),
    "Who is my doctor?": ("My doctor is {}.", ["Dr Imre", "Dr Okafor", "Dr Lund"]),
    "Which editor do I prefer?": ("My favourite editor is {}.", ["Vim", "Helix", "Zed", "Emacs"]),
    "What am I allergic to?": ("I am allergic to {}.", ["penicillin"]),
    "When is my birthday?": ("My birthday is {}.", ["March 3"]),
}


@dataclass
class Week:
    end: datetime
    messages: list[dict]
    # Each with the ids of the messages that answer it at the week's end.
    questions: list[tuple[str, set[str]]]


def weeks():
    rng = random.Random(0)
    values, stated, errands = {}, {}, {thing: [] for thing in THINGS}
    for week in range(WEEKS):
        texts = [(f"{rng.choice(OPENERS)}, {rng.choice(CLOSERS)}", []) for _ in range(CHATTER_A_WEEK)]
        for thing in THINGS:
            errands[thing].append([])
        for thing in rng.choices(THINGS, k=ERRANDS_A_WEEK):
            texts.append((rng.choice(ERRANDS).format(thing, rng.choice(DAYS)), errands[thing][-1]))
        for question in [rng.choice(list(LASTING))] if week else LASTING:
            sentence, options = LASTING[question]
            value = rng.choice(options) if not week or rng.random() < CHANGE_CHANCE else values[question]
            if value != values.get(question):
                values[question], stated[question] = value, []
            texts.append((sentence.format(value), stated[question]))

        rng.shuffle(texts)
        messages = []
        for number, (text, answers) in enumerate(texts):
            answers.append(f"{week}/{number}")
            at = START + timedelta(weeks=week + number / len(texts))
            messages.append({"content": text, "id": answers[-1], "at": at})
        recent = {thing: {*errands[thing][-1], *errands[thing][-2:][0]} for thing in THINGS}
        asked = rng.sample([thing for thing in THINGS if recent[thing]], 3)
        questions = [(f"What is the latest on the {thing}?", recent[thing]) for thing in asked]
        questions += [(question, set(stated[question])) for question in rng.sample(list(LASTING), 2)]
        yield Week(START + timedelta(weeks=week + 1), messages, questions)
