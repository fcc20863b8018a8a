"""How well the default extractor reads and links.

python benchmarks/extraction.py FOLDER [MEASURE ...] [--show-failures]

FOLDER holds `wild/`, `lives/`, `scenarios/`, `persona/` and `memora/`. What is held out is scored apart, and
never shown. docs/benchmarks.md defines the measures.
"""

import argparse
import runpy
from datetime import timedelta
from pathlib import Path

from changes import changes
from extraction_data import current_and_ended, fresh_memory, holds, instant, lines, share
from lives import lives


def real_text(folder, show):
    """The data comes with its own measure."""
    measure = runpy.run_path(folder / "wild" / "score.py")
    shares = measure["score_graphmem"](lines(folder / "wild" / "labelled.jsonl"))
    print("Real text:", ", ".join(f"{name} {value:.3f}" for name, value in shares.items()))


def changes_alone(folder, show):
    changes(folder, show, others=0)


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


MEASURES = {
    measure.__name__: measure for measure in (real_text, lives, changes, changes_alone, coverage, retired)
}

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
