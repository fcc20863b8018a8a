"""An invented world of any size for the speed benchmark, and an embedder that remembers its vectors."""

import itertools
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np

from graphmem import SentenceTransformerEmbedder
from graphmem.core.vocabulary import Vocabulary

REAL = 10_000
_VOCABULARY = Vocabulary()
START = datetime(2025, 1, 1, tzinfo=UTC)
_SYLLABLES = [c + v + e for c in "bdfghklmnprstvz" for v in "aeiou" for e in ("", "n", "r", "l")]
_LANGUAGES, _PASTIMES, _JOBS, _THINGS = map(
    str.split,
    (
        "French German Spanish Polish Korean Swahili Hindi Dutch Greek Turkish Finnish Tamil",
        "chess rowing pottery jazz baking climbing poetry gardening cycling origami sailing opera",
        "nurse welder teacher analyst architect pilot chemist editor carpenter lawyer baker translator",
        "kayak piano telescope scooter camera cabin drone violin tent printer sailboat bicycle",
    ),
)
_QUESTIONS = (
    "Where does {} live?",
    "Which company does {} work for?",
    "What languages does {} speak?",
    "What does {} enjoy doing?",
    "Who is {}'s manager?",
    "In which city is the employer of {} located?",
)


def facts(count):
    """The first `count` of one endless sequence, as arguments of `add_fact`.

    A person has about ten. Towns, firms, languages and pastimes are hubs, and one person in three has moved.
    """
    return list(itertools.islice(_facts(random.Random(0)), count))


def _facts(dice):
    def name():
        return "".join(dice.choices(_SYLLABLES, k=dice.choice((2, 3)))).title()

    def fact(subject, predicate, object, day=0):
        begun = START + timedelta(days=day + dice.random() * 100)
        return {"subject": subject, "predicate": predicate, "object": object, "valid_from": begun}

    towns, firms, people = [], [], []
    for number in itertools.count():
        if number % 20 == 0:
            towns += [name(), name()]
        if number % 8 == 0:
            firms.append(f"{name()} {dice.choice(('Labs', 'Foods', 'Motors', 'Bank', 'Press'))}")
            yield fact(firms[-1], "located_in", dice.choice(towns))
        person = f"{name()} {name()}"
        yield fact(person, "lives_in", dice.choice(towns))
        if number % 3 == 0:
            yield fact(person, "lives_in", dice.choice(towns), day=150)
        yield fact(person, "works_at", dice.choice(firms))
        yield fact(person, "works_as", dice.choice(_JOBS))
        yield fact(person, "owns", dice.choice(_THINGS))
        yield from (fact(person, "speaks", each) for each in dice.sample(_LANGUAGES, 2))
        yield from (fact(person, "likes", each) for each in dice.sample(_PASTIMES, 2))
        if people:
            yield fact(person, "manager", dice.choice(people))
            yield fact(person, "has_friend", dice.choice(people))
        people.append(person)


def questions(stated, count):
    dice = random.Random(1)
    people = list(dict.fromkeys(fact["subject"] for fact in stated[:REAL] if fact["predicate"] == "lives_in"))
    return [dice.choice(_QUESTIONS).format(dice.choice(people)) for _ in range(count)]


def sentence(fact):
    return _VOCABULARY.sentence(fact["subject"], fact["predicate"], fact["object"])


def vectors(stated, embedder):
    """Real ones for the first `REAL` facts. A later one is a blend of two real ones of its predicate, which
    keeps their mean and spread."""
    real = embedder.embed_documents([sentence(fact) for fact in stated[:REAL]])
    predicates = np.array([fact["predicate"] for fact in stated])
    matrix = np.resize(real, (len(stated), real.shape[1]))
    for predicate in set(predicates):
        kin = real[predicates[:REAL] == predicate]
        rows = REAL + np.flatnonzero(predicates[REAL:] == predicate)
        pairs = np.random.default_rng(0).integers(len(kin), size=(len(rows), 2))
        matrix[rows] = kin.mean(axis=0) + (kin - kin.mean(axis=0))[pairs].sum(axis=1) / np.sqrt(2)
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


class RememberingEmbedder:
    """The default model, whose vectors are kept in a file, and a query's in memory too."""

    def __init__(self, path):
        self._model = SentenceTransformerEmbedder()
        self._path, self._queries = path, {}
        # Vectors that stand in for the model's, by text.
        self.given = {}
        self.name = self._model.name

    def embed_documents(self, texts):
        if all(text in self.given for text in texts):
            return np.array([self.given[text] for text in texts])
        return self._remembered("document", texts, self._model.embed_documents)

    def embed_query(self, text):
        if text not in self._queries:
            self._queries[text] = self._remembered(
                "query", [text], lambda _: [self._model.embed_query(text)]
            )[0]
        return self._queries[text]

    def _remembered(self, kind, texts, embed):
        with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as file:
            file.execute("PRAGMA synchronous = OFF")
            file.execute(f"CREATE TABLE IF NOT EXISTS {kind} (text PRIMARY KEY, vector)")
            select = f"SELECT text, vector FROM {kind} WHERE text = ?"
            known = dict(row for text in texts for row in file.execute(select, [text]).fetchall())
            if missing := [text for text in dict.fromkeys(texts) if text not in known]:
                new = dict(zip(missing, (vector.tobytes() for vector in embed(missing)), strict=True))
                file.execute("BEGIN IMMEDIATE")
                file.executemany(f"INSERT OR IGNORE INTO {kind} VALUES (?, ?)", new.items())
                file.execute("COMMIT")
                known |= new
        return np.array([np.frombuffer(known[text], np.float32) for text in texts])
