"""Invented registers of people, firms and numbered rooms, with questions that take one to four facts.

The chats have hardly any such question, and the scorer learns from these what the walk is worth.
"""

import random
from datetime import timedelta

from graphmem import Claim, Extraction
from graphmem_training.memories import START, Asked, Life

_SYLLABLES = [
    start + vowel + end for start in "bdfgklmnprstvz" for vowel in "aeiou" for end in ("", "n", "r")
]
# By the sort of a subject: each predicate, the sort of its object, and two ways to ask for that object.
_RELATIONS = {
    "person": [
        ("works_at", "firm", ("the employer of {}", "the company where {} works")),
        ("lives_in", "town", ("the town that {} lives in", "the home of {}")),
        ("married_to", "person", ("the spouse of {}", "the person {} is married to")),
        ("sits_in", "room", ("the room that {} sits in", "the office of {}")),
    ],
    "firm": [
        ("located_in", "town", ("the town where {} is located", "the seat of {}")),
        ("created_by", "person", ("the founder of {}", "the person who created {}")),
    ],
    "town": [("governed_by", "person", ("the mayor of {}", "the person who governs {}"))],
    "room": [("stores", "crate", ("the crate stored in {}", "the thing kept in {}"))],
    "crate": [("owned_by", "firm", ("the owner of {}", "the firm that owns {}"))],
}
_SIZES = {"person": 60, "firm": 25, "town": 20, "room": 25, "crate": 25}
_QUESTIONS = 150


def register(number: int) -> Life:
    life, dice = Life(f"register-{number}"), random.Random(number)

    def name(sort: str, place: int) -> str:
        if sort in ("room", "crate"):
            return f"{sort.title()} {place + 1}"
        return " ".join("".join(dice.choices(_SYLLABLES, k=2)).title() for _ in range(1 + (sort == "person")))

    names = {sort: [name(sort, place) for place in range(size)] for sort, size in _SIZES.items()}
    stated, single = {}, set()
    for sort, relations in _RELATIONS.items():
        for subject in names[sort]:
            for predicate, other, _ in relations:
                value = dice.choice(names[other])
                # A second marriage would end the first.
                if predicate == "married_to" and not single.isdisjoint((subject, value)):
                    continue
                single |= {subject, value} if predicate == "married_to" else set()
                reading = Extraction(claims=(Claim(subject=subject, predicate=predicate, object=value),))
                text = f"{subject} {predicate.replace('_', ' ')} {value}."
                at = START + timedelta(days=dice.randrange(200))
                stated[subject, predicate] = value, life.say("user", text, at, reading)
    while len(life.questions) < _QUESTIONS:
        sort = dice.choice(list(_SIZES))
        subject = asked = dice.choice(names[sort])
        answers: list[str] = []
        for _ in range(dice.choice((1, 1, 1, 1, 2, 2, 3, 4))):
            known = [each for each in _RELATIONS[sort] if (subject, each[0]) in stated]
            predicate, sort, wordings = dice.choice(known)
            subject, answer = stated[subject, predicate]
            answers.insert(0, answer)
            asked = dice.choice(wordings).format(asked)
        life.questions.append(Asked(f"What is {asked}?", answers, held_out=True))
    return life
