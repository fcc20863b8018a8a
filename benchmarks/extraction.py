"""How well the default extractor reads: changes, coverage, retired preferences and speed.

python benchmarks/extraction.py FOLDER [MEASURE ...] [--show-failures]

FOLDER holds `scenarios/changes.jsonl`, `persona/sentences.jsonl`, `memora/*.sessions.jsonl` and LoCoMo's
JSON file under `locomo/`. Every third scenario of each kind is held out: it is scored apart, and never shown.
docs/extraction.md defines the measures.
"""

import argparse
import json
import re
import statistics
import time
import uuid
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graphmem import Memory
from graphmem.core.protocol import Context, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem.local import spacy_model
from graphmem_extraction.spacy_extractor import SpacyExtractor

LONGEST_OBJECT = 8
SPEED_ROUNDS = 3


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line]


def instant(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC)


@contextmanager
def fresh_memory(last_message):
    with Memory(f"benchmark-{uuid.uuid4().hex}", clock=lambda: last_message + timedelta(days=1)) as memory:
        try:
            yield memory
        finally:
            memory.forget_all()


def holds(fact, value):
    """A case-insensitive substring, in which a number must match whole."""
    before = r"(?<![\d.,])" if value[0].isdigit() else ""
    after = r"(?!\d|[.,]\d)" if value[-1].isdigit() else ""
    found = re.search(before + re.escape(value.casefold()) + after, fact.object.casefold())
    return bool(found) and len(fact.object.split()) <= LONGEST_OBJECT


def current_and_ended(memory):
    current = memory.facts()
    repeated = {(fact.subject, fact.predicate, fact.object) for fact in current}
    history = memory.facts(include_history=True)
    return current, [f for f in history if f.valid_to and (f.subject, f.predicate, f.object) not in repeated]


def share(results):
    return f"{sum(results)} of {len(results)} ({sum(results) / len(results):.1%})"


def play(scenario):
    """Whether the facts are right, whether the answer is, and whether a current value was ended."""
    with fresh_memory(max(instant(message["at"]) for message in scenario["messages"])) as memory:
        for message in scenario["messages"]:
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
            "current": [f.text for f in current],
            "ended": [f.text for f in ended],
            "first": [h.text for h in hits],
        }
        return right, answered, wrongly_ended, found


def changes(folder, show):
    seen = Counter()
    parts = {"studied": [], "held out": []}
    for scenario in lines(folder / "scenarios" / "changes.jsonl"):
        held_out = seen[scenario["kind"]] % 3 == 2
        seen[scenario["kind"]] += 1
        right, answered, wrongly_ended, found = play(scenario)
        parts["held out" if held_out else "studied"].append((right and answered, right, wrongly_ended))
        if show and not held_out and not (right and answered):
            print(f"  {scenario['id']}: {scenario.get('question')} {found}")
    for name, results in {**parts, "all": parts["studied"] + parts["held out"]}.items():
        passed, right, wrong = zip(*results, strict=True)
        print(f"Changes, {name}: {share(passed)}; facts alone {share(right)}; wrongly ended {share(wrong)}")


def coverage(folder, show):
    now = instant("2025-01-01")
    results = []
    with fresh_memory(now) as memory:
        for item in lines(folder / "persona" / "sentences.jsonl"):
            own = memory.for_namespace(f"{memory.namespace}-{len(results)}")
            objects = [fact.object for fact in own.add(item["text"], at=now).added]
            own.forget_all()
            longest = len(item["object"].split()) + 3
            results.append(
                any(item["object"] in each.casefold() and len(each.split()) <= longest for each in objects)
            )
            if show and not results[-1]:
                print(f"  {item['text']} [{item['object']}] {objects}")
    print(f"Coverage: {share(results)}")


def retired(folder, show):
    results = []
    for path in sorted((folder / "memora").glob("*.sessions.jsonl")):
        sessions = lines(path)
        with fresh_memory(instant(sessions[-1]["date"]) + timedelta(days=1)) as memory:
            waiting = []
            for number, session in enumerate(sessions):
                start = instant(session["date"]) + timedelta(minutes=number)
                waiting += [
                    {
                        "content": turn["message"],
                        "at": start + timedelta(seconds=turn["turn"]),
                        "session": str(number),
                    }
                    for turn in session["conversation"]
                    if turn["speaker"] == "user_agent"
                ]
                if old := retired_item(session):
                    memory.add_many(waiting)
                    waiting = []
                    results.append(is_retired(memory, old))
                    if show and not results[-1]:
                        print(f"  {path.name}, session {session['session_id']}: {old}")
    print(f"Retired preferences: {share(results)}")


def retired_item(session):
    details = session["operation_details"]
    if session["session_type"] != "preference":
        return None
    if details.get("update_type") == "value_update":
        return details["old_item"]
    return details["item"] if session["operation"] == "delete" else None


def is_retired(memory, item):
    current, ended = current_and_ended(memory)
    standing = {fact.predicate for fact in current if holds(fact, item)}
    return any(holds(fact, item) and fact.predicate not in standing for fact in ended)


def speed(folder, show):
    """The two take turns on LoCoMo's turns, so a busy machine slows both alike."""
    import spacy

    samples = json.loads(next((folder / "locomo").glob("*.json")).read_text("utf-8"))[:SPEED_ROUNDS]
    pipeline, extractor, now = spacy.load(spacy_model()), SpacyExtractor(spacy_model), instant("2025-01-01")
    extractor.extract([Message(id="0", text="I live in Porto.", at=now)], Context(Vocabulary()))
    rates = []
    for sample in samples:
        turns = [turn for each in sample["conversation"].values() if isinstance(each, list) for turn in each]
        messages = [Message(id=t["dia_id"], text=t["text"], speaker=t["speaker"], at=now) for t in turns]
        start = time.process_time()
        list(pipeline.pipe(message.text for message in messages))
        middle = time.process_time()
        extractor.extract(messages, Context(Vocabulary()))
        rates.append((len(turns) / (middle - start), len(turns) / (time.process_time() - middle)))
    alone, whole = (statistics.median(each) for each in zip(*rates, strict=True))
    print(
        f"Speed: {whole:.0f} turns a second, {whole / alone:.2f} times spaCy's pipeline alone ({alone:.0f})"
    )


MEASURES = {measure.__name__: measure for measure in (changes, coverage, retired, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("measures", nargs="*", metavar="measure", help=f"any of {', '.join(MEASURES)}")
    parser.add_argument("--show-failures", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - set(MEASURES):
        parser.error(f"no such measure: {', '.join(sorted(unknown))}")
    for name in arguments.measures or MEASURES:
        MEASURES[name](arguments.folder, arguments.show_failures)
