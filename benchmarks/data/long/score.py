"""The measures of FORMAT.md. `python score.py FILE` scores the installed graphmem on a file of lives."""

import json
import re
import sys
import uuid
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from graphmem import Memory

DAY = timedelta(days=1)


def says(text, values):
    return any(re.search(r"(?<!\w)" + re.escape(value), text, re.I) for value in values)


def holds(fact, values):
    return len(fact.object.split()) <= (40 if fact.predicate == "noted" else 8) and says(fact.object, values)


def holds_stale(fact, values, messages):
    if fact.predicate == "noted":
        first = next(
            str(i) for i, m in enumerate(messages) if m["role"] == "user" and says(m["content"], values)
        )
        return first in fact.episode_ids and holds(fact, values)
    return holds(fact, values) and not {"not", "never"} & set(fact.predicate.split("_"))


def lived(messages, now, **options):
    """`now` is a list of one time, which is the memory's clock."""
    memory = Memory(f"long-{uuid.uuid4().hex}", clock=lambda: now[0], **options)
    ticked = datetime.fromisoformat(messages[0]["at"])
    for number, message in enumerate(messages):
        now[0] = datetime.fromisoformat(message["at"])
        if now[0] - ticked >= 7 * DAY:
            memory.decay_tick()
            ticked = now[0]
        memory.add(
            [{"id": str(number), "role": message["role"], "content": message["content"]}],
            session=message["session"],
        )
    now[0] += DAY
    return memory


def told(memory, check):
    context = memory.context(check["question"], max_tokens=1000, reinforce=False)
    return all(need.lower() in context.lower() for need in check["needs"]), context


def score(lives, **options):
    """Each measure's share, by name. `options` go to `Memory`."""
    seen = defaultdict(list)
    for life in lives:
        now, messages = [None], life["messages"]
        memory = lived(messages, now, **options)
        current = memory.facts()
        ids = {fact.id for fact in memory.facts(include_archived=True)}
        ended = [
            fact for fact in memory.facts(include_history=True, include_archived=True) if fact.id not in ids
        ]
        for check in life["checks"]:
            shown, context = told(memory, check)
            seen["told"].append(shown)
            seen[f"told: {check['kind']}"].append(shown)
            new, stale = check.get("current"), check.get("stale")
            there = not new or any(holds(fact, new) for fact in current)
            if stale:
                seen["stale alone"].append(not shown and says(context, stale))
                seen["settled"].append(
                    there and not any(holds_stale(fact, stale, messages) for fact in current)
                )
            if check["kind"] == "lasting":
                seen["kept"].append(there)
            if new:
                seen["wrongly ended"].append(not there and any(holds(fact, new) for fact in ended))
        noted = sum(len(fact.object.split()) for fact in current if fact.predicate == "noted")
        seen["notes' words"].append(
            noted / sum(len(m["content"].split()) for m in messages if m["role"] == "user")
        )
        now[0] += 365 * DAY
        memory.decay_tick()
        seen["told, a year on"] += [told(memory, check)[0] for check in life["checks"]]
        memory.close()
    return {name: sum(values) / len(values) for name, values in sorted(seen.items())}


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        for name, share in score(map(json.loads, file)).items():
            print(f"{name}: {share:.3f}")
