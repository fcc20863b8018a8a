"""The measures of Lives: months of one user's chat, and what is true at its end."""

import re

from extraction_data import LONGEST_OBJECT, fresh_memory, instant, lines, share

# These were read while the extractor was built. The others were only scored.
STUDIED = (0, 2, 5, 8)
_DENIES = re.compile(r"(?:^|_)(?:not|never|no)_")


def has(text, values):
    return any(re.search(r"(?<!\w)" + re.escape(value), text, re.I) for value in values)


def holding(facts, values):
    return [fact for fact in facts if len(fact.object.split()) <= LONGEST_OBJECT and has(fact.object, values)]


def is_right(check, facts):
    stale = [fact for fact in holding(facts, check["stale"]) if not _DENIES.search(fact.predicate + "_")]
    return not stale and (not check["current"] or bool(holding(facts, check["current"])))


def live(life, **options):
    """For each check: whether the facts are right, and whether the first hit has the answer."""
    with fresh_memory(instant(life["messages"][-1]["at"]), **options) as memory:
        for message in life["messages"]:
            turn = {key: message[key] for key in ("role", "content")}
            memory.add([turn], at=message["at"], session=message["session"])
        facts = memory.facts()
        for check in life["checks"]:
            first = memory.search(check["question"], 1, reinforce=False)
            yield check, is_right(check, facts), bool(first) and has(first[0].text, check["current"])


def lives(folder, show):
    parts = {"studied": [], "held out": []}
    for number, life in enumerate(lines(folder / "lives" / "lives.jsonl")):
        results = list(live(life))
        parts["studied" if number in STUDIED else "held out"] += results
        for check, right, _ in results:
            if show and number in STUDIED and not right:
                print(f"  {life['id']}: {check}")
    for name, results in {**parts, "all": parts["studied"] + parts["held out"]}.items():
        settled = [right for check, right, _ in results if check["stale"]]
        kept = [right for check, right, _ in results if not check["stale"]]
        first = [found for check, _, found in results if check["current"]]
        print(f"Lives, {name}: settled {share(settled)}; kept {share(kept)}; answer first {share(first)}")
