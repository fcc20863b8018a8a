"""Whether forgetting keeps what matters: Evidence kept on LoCoMo, Lives a year on, and a synthetic year.

python benchmarks/forgetting.py FOLDER [--plot year.png]

FOLDER holds LoCoMo's JSON file under `locomo/`, and the folder `lives`.
Evidence kept is the share of a question's answering turns among the strongest 55% of episodes.
A year on, each life is asked its questions again after a year of ticks with no use.
The synthetic year sets the default policy beside a store that never archives.
"""

import argparse
import re
import statistics
from collections import Counter
from datetime import timedelta
from pathlib import Path

import synthetic_year as year
from lives import STUDIED
from matplotlib.figure import Figure
from own_server import own_server
from retrieval_data import lives, locomo, read_json

from graphmem import Memory, Policy

KEPT_SHARE = 0.55
TOP = 5
APPEND_ONLY = Policy(archive_below=0, strength_weight=0, reinforce=False)


def evidence_kept(login, folder):
    shares = {"strongest": [], "newest": []}
    for sample, corpus in zip(read_json(folder), locomo(folder), strict=True):
        with Memory(corpus.name, clock=lambda corpus=corpus: corpus.asked_at, **login) as memory:
            episodes = memory.add_many(corpus.messages).episodes
        orders = {"strongest": sorted(episodes, key=lambda each: each.strength), "newest": episodes}
        questions = [each for each in sample["qa"] if each["category"] <= 4]
        needs = list(filter(None, (set(re.findall(r"D\d+:\d+", " ".join(q["evidence"]))) for q in questions)))
        for name, order in orders.items():
            kept = {episode.id for episode in order[-round(KEPT_SHARE * len(order)) :]}
            shares[name] += [len(needed & kept) / len(needed) for needed in needs]
    for name, values in shares.items():
        print(f"Evidence kept by the {name} {KEPT_SHARE:.0%}: {statistics.mean(values):.3f}")


def a_year_unused(open, corpus):
    """Counts of the right answers before and after a year of monthly ticks, and of the episodes archived."""
    now = corpus.asked_at

    def right(top):
        return [each.mark(memory.search(each.text, top, reinforce=False)) for each in corpus.questions]

    with open(lambda: now) as memory:
        if not memory.episodes(limit=1):
            for message in corpus.messages:
                memory.add(**message)
        before = {top: right(top) for top in (1, TOP)}
        for _ in range(12):
            now += timedelta(days=365 / 12)
            memory.decay_tick()
        stats = memory.stats()
        counts = Counter(episodes=stats.total.episodes, archived=stats.archived.episodes)
        for top, marks in before.items():
            counts.update({f"before {top}": sum(marks), f"after {top}": sum(right(top))})
        return counts


def report_years(years):
    for half, studied in (("studied", True), ("held out", False)):
        counts = sum((each for number, each in enumerate(years) if (number in STUDIED) == studied), Counter())
        kept = (
            f"in the top {top}, {counts[f'before {top}']:.0f} then {counts[f'after {top}']:.0f}"
            for top in (1, TOP)
        )
        print(
            f"Lives, {half}: archived {counts['archived']} of {counts['episodes']} episodes. "
            f"Right answers: {'; '.join(kept)}"
        )


def live_a_year(login, name, policy):
    """By week: the size of the active tier, and the mean precision and hit rate of that week's questions."""
    now, sizes, precisions, answered = year.START, [], [], []
    with Memory(name, policy=policy, clock=lambda: now, **login) as memory:
        for week in year.weeks():
            now = week.end
            memory.add_many(week.messages)
            memory.decay_tick()
            marks = []
            for question, wanted in week.questions:
                hits = memory.search(question, TOP, kind="episode")
                marks.append([hit.id in wanted for hit in hits])
            stats = memory.stats()
            sizes.append(sum(dict(stats.total).values()) - sum(dict(stats.archived).values()))
            precisions.append(statistics.mean(sum(each) / TOP for each in marks))
            answered.append(statistics.mean(map(any, marks)))
            now += timedelta(hours=1)
    return sizes, precisions, answered


def plot(runs, path):
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    size, precision = figure.subplots(1, 2)
    for name, (sizes, precisions, _) in runs.items():
        size.plot(range(1, len(sizes) + 1), sizes, label=name)
        precision.plot(
            range(4, len(sizes) + 1),
            [statistics.mean(precisions[n - 4 : n]) for n in range(4, len(sizes) + 1)],
        )
    size.set(xlabel="week", ylabel="active memories", ylim=0)
    precision.set(xlabel="week", ylabel=f"precision at {TOP}, four-week mean", ylim=0)
    size.legend()
    figure.suptitle("A synthetic year of steady writes")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    with own_server() as (login, _):
        policies = {"default policy": Policy(), "append-only": APPEND_ONLY}
        runs = {name: live_a_year(login, name, policy) for name, policy in policies.items()}
        for name, (sizes, precisions, answered) in runs.items():
            print(
                f"{name}: {sizes[-1]} active, {sizes[-1] - sizes[-14]:+} in the last quarter against "
                f"{sizes[12]:+} in the first; precision {statistics.mean(precisions):.3f}, "
                f"answered {statistics.mean(answered):.3f}"
            )
        print(f"Smaller by {1 - runs['default policy'][0][-1] / runs['append-only'][0][-1]:.0%}")
        if arguments.plot:
            plot(runs, arguments.plot)
        evidence_kept(login, arguments.folder / "locomo")
        report_years(
            [
                a_year_unused(lambda clock, name=corpus.name: Memory(name, clock=clock, **login), corpus)
                for corpus in lives(arguments.folder / "lives")
            ]
        )


if __name__ == "__main__":
    main()
