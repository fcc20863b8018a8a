"""The measure Changes: short chats in which something changes, with other facts before the last message."""

import random
from collections import Counter
from datetime import timedelta

import numpy as np
from extraction_data import current_and_ended, fresh_memory, holds, instant, lines, share

from graphmem import SentenceTransformerEmbedder
from graphmem_training import corpus

BROAD = ("uses", "has", "owns", "does", "likes", "attends", "member_of", "works_on", "subscribes_to")


class Remembering(SentenceTransformerEmbedder):
    """Every scenario has the same other facts, so they are embedded once."""

    known = {}  # noqa: RUF012

    def embed_documents(self, texts):
        if missing := [text for text in texts if text not in self.known]:
            self.known.update(zip(missing, super().embed_documents(missing), strict=True))
        return np.array([self.known[text] for text in texts])


def other_facts(count):
    """What other people use, own, like and do, from the held-out training chats, as if of the speaker."""
    facts = {
        turn.words(fact.value).lower(): {
            "subject": "user",
            "predicate": fact.predicate,
            "object": turn.words(fact.value),
            "scope": fact.scope and turn.words(fact.scope),
        }
        for chat in filter(corpus.held_out, corpus.chats(None))
        for turn in chat.turns
        for statement in turn.statements
        for fact in statement.facts
        if not fact.subject and fact.predicate in BROAD and not fact.flags
    }
    return [facts[key] for key in random.Random(0).sample(sorted(facts), count)]


def play(scenario, others, **options):
    """Whether the facts are right, whether the answer is, and whether a current value was ended."""
    with fresh_memory(max(instant(message["at"]) for message in scenario["messages"]), **options) as memory:
        for message in scenario["messages"]:
            if message is scenario["messages"][-1] and others:
                since = min(instant(each["at"]) for each in scenario["messages"])
                memory.add_facts(fact | {"valid_from": since + timedelta(hours=1)} for fact in others)
            memory.add(message["text"], at=message["at"], speaker=message.get("speaker", "user"))
        current, ended = current_and_ended(memory)
        missing = [value for value in scenario["current"] if not any(holds(fact, value) for fact in current)]
        right = not missing and all(
            any(holds(f, value) for f in ended) for value in scenario.get("ended", [])
        )
        if scenario["kind"] == "polarity":
            right &= any(
                old.predicate != new.predicate and holds(old, value) and holds(new, value)
                for value in scenario["ended"]
                for old in ended
                for new in current
            )
        answered, hits = True, []
        if question := scenario.get("question"):
            hits = memory.search(question, 1, kind="fact", as_of=scenario.get("as_of"), reinforce=False)
            answered = bool(hits) and holds(hits[0].fact, scenario["answer"])
        wrongly_ended = any(holds(fact, value) for value in missing for fact in ended)
        found = {
            "current": [f.text for f in current if f.episode_ids],
            "ended": [f.text for f in ended],
            "first": [h.text for h in hits],
        }
        return right, answered, wrongly_ended, found


def changes(folder, show, others=150):
    seen, facts, embedder = Counter(), other_facts(others), Remembering()
    parts = {"studied": [], "held out": []}
    for scenario in lines(folder / "scenarios" / "changes.jsonl"):
        held_out = seen[scenario["kind"]] % 3 == 2
        seen[scenario["kind"]] += 1
        right, answered, wrongly_ended, found = play(scenario, facts, embedder=embedder)
        parts["held out" if held_out else "studied"].append((right and answered, right, wrongly_ended))
        if show and not held_out and not (right and answered):
            print(f"  {scenario['id']}: {scenario.get('question')} {found}")
    for name, results in {**parts, "all": parts["studied"] + parts["held out"]}.items():
        passed, right, wrong = zip(*results, strict=True)
        print(
            f"Changes after {others} other facts, {name}: {share(passed)}; "
            f"facts alone {share(right)}; wrongly ended {share(wrong)}"
        )
