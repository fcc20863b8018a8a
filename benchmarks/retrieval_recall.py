"""Whether recall misleads: questions with no answer, names that share words, and use and disuse.

python benchmarks/retrieval_recall.py DATA

DATA holds the folder lives. It starts a Neo4j of its own, and stops it.
docs/benchmarks.md defines the measures.
"""

import argparse
import random
import statistics
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lives import STUDIED
from own_server import own_server
from retrieval_data import lives

from graphmem import CrossEncoderReranker, Memory, Policy

START = datetime(2025, 1, 1, tzinfo=UTC)
THRESHOLDS = (0.4, 0.45, 0.5, 0.6)
# Model-written. They ask for what people seldom tell an assistant, so a life is taken to answer none.
UNANSWERED = """What is my blood type?
when does my passport expire
What size shoes do I wear?
whats my favourite opera
Which telescope do I own?
Who is my piano tuner?
what was the name of my first teacher
Where did I go scuba diving?
How many tattoos do I have?
which fountain pen ink do i use
What is my chess rating?
Where do I keep my will?
What is the boiling point of mercury?
Who won the battle of Hastings?
how do volcanoes form
Write a haiku about autumn.""".splitlines()
# A relation with several values, what is known of each value, and a question for each of the two.
RIVALS = [
    ("has_client", "located_in", "Who is my client?", "Where is my client located?"),
    ("has_supplier", "ships_from", "Who is my supplier?", "Where does my supplier ship from?"),
    ("works_on", "hosted_on", "What do I work on?", "Where is the thing I work on hosted?"),
    ("member_of", "meets_in", "What am I a member of?", "Where does the club I am a member of meet?"),
    ("has_mentor", "lives_in", "Who is my mentor?", "Where does my mentor live?"),
]
NAMES = ["Halden", "Norvik", "Borel", "Oskarn", "Tamsin", "Quarry", "Verano", "Idris", "Kestrel", "Marlow"]
PLACES = ["Riga", "Lyon", "Graz", "Porto", "Turin", "Ghent", "Malmo", "Cork"]


def fresh(clock, **options):
    return Memory(f"recall-{uuid.uuid4().hex}", clock=clock, **options)


def answer_scores(memory, corpus, reranker):
    """The scores of each question's best right hit, and of the best hit for each with no answer."""
    answered = []
    for question in corpus.questions:
        hits = memory.search(question.text, reinforce=False, reranker=reranker)
        answered += [hit.score for hit in hits if question.mark([hit])][:1]
    return answered, [memory.search(text, reinforce=False, reranker=reranker)[0].score for text in UNANSWERED]


def report_answers(scores):
    for half, studied in (("studied", True), ("held out", False)):
        own = [each for number, each in enumerate(scores) if (number in STUDIED) == studied]
        answered, unanswered = ([score for each in own for score in each[side]] for side in (0, 1))
        for threshold in THRESHOLDS:
            kept = statistics.mean(score >= threshold for score in answered)
            empty = statistics.mean(score < threshold for score in unanswered)
            print(
                f"min_score {threshold}, {half}: keeps {kept:.3f} of {len(answered)} answers, "
                f"and gives nothing for {empty:.3f} of {len(unanswered)} others"
            )


def names(options, size=2000, questions=100):
    dice = random.Random(0)
    with fresh(lambda: START, **options) as memory:
        memory.add_facts(
            {"subject": f"Bay {bay}", "predicate": "holds", "object": f"pallet {pallet}"}
            for bay, pallet in enumerate(dice.sample(range(size), size))
        )
        right = [
            memory.search(f"What does Bay {bay} hold?", reinforce=False)[0].fact.subject == f"Bay {bay}"
            for bay in dice.sample(range(size), questions)
        ]
    print(f"The named bay first, among {size:,}: {statistics.mean(right):.3f} of {questions}")


def use(options, people=3):
    """Each person states three values of each relation, and for half a year uses one. Chance is a third."""
    dice, marks = random.Random(0), {}
    for _ in range(people):
        for weight, question, right in _half_a_year(dice, options):
            marks.setdefault((weight, question), []).append(right)
    for (weight, question), rights in marks.items():
        print(
            f"In use first, strength_weight {weight}, {question}: "
            f"{statistics.mean(rights):.3f} of {len(rights)}"
        )


def _half_a_year(dice, options):
    now, used = START, {}
    with fresh(lambda: now, **options) as memory:
        for number, (relation, attribute, *_) in enumerate(RIVALS):
            values = [f"{name} {'ABCDE'[number]}" for name in dice.sample(NAMES, 3)]
            facts = [("user", relation, value) for value in values]
            facts += zip(values, [attribute] * 3, dice.sample(PLACES, 3), strict=True)
            added = memory.add_facts(
                dict(zip(("subject", "predicate", "object"), each, strict=True)) for each in facts
            ).added
            used[relation] = dice.choice([fact for fact in added if fact.subject == "user"])
        for _ in range(3):
            now += timedelta(days=50)
            for fact in used.values():
                memory.access(fact.id)
        now += timedelta(days=30)
        for weight in (Policy().strength_weight, 0):
            memory.configure(policy=Policy(strength_weight=weight))
            for relation, attribute, direct, onward in RIVALS:
                value = used[relation].object
                yield weight, "asked directly", _first(memory, direct, relation).object == value
                yield weight, "one hop on", _first(memory, onward, attribute).subject == value


def _first(memory, question, predicate):
    """The best fact that is of the kind asked for."""
    hits = memory.search(question, 30, kind="fact", reinforce=False)
    return next(hit.fact for hit in hits if hit.fact.predicate == predicate)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    with own_server() as (login, _):
        rerankers = {"Plain": None, "With the reranker": CrossEncoderReranker()}
        scores = {name: [] for name in rerankers}
        for corpus in lives(arguments.data / "lives"):
            with fresh(lambda corpus=corpus: corpus.asked_at, **login) as memory:
                for message in corpus.messages:
                    memory.add(**message)
                for name, reranker in rerankers.items():
                    scores[name].append(answer_scores(memory, corpus, reranker))
        for name, found in scores.items():
            print(name)
            report_answers(found)
        names(login)
        use(login)


if __name__ == "__main__":
    main()
