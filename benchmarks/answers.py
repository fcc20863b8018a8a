"""Answers: how often a model that sees only a prompt answers rightly, from `context` and from plain messages.

    python benchmarks/answers.py ask DATA OUT    writes OUT/ask/*.txt, for a model to answer
    python benchmarks/answers.py grade OUT       writes OUT/grade/*.txt, for a model to grade
    python benchmarks/answers.py total OUT

Each sheet says what to do. Give each to a model that has seen no other, and never OUT/key.json, which has the
references and says which prompt is which. No sheet to answer has one question twice.
With --keep, a later run uses the stores of an earlier one: give a new prefix when the extractor has changed.
"""

import argparse
import json
import math
import random
import statistics
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path

from answers_data import READERS
from own_server import own_server

from graphmem import CrossEncoderReranker
from graphmem.prompt import lines, spans
from graphmem.prompt.packing import tokens
from graphmem.prompt.question import Question
from graphmem.prompt.quotes import Quote
from graphmem.text.echoes import HEADING

GRADES = ("right", "partly", "wrong", "unknown")
ASK = """Each item has an assistant's memory of a conversation, and then a message from the user.
Answer that message from that item's memory alone. The items are independent, so use nothing from another.
Be brief. For a request for help, say what from the memory you would follow.
If the memory does not tell, answer "unknown".
Write {name}.jsonl beside this file, with one line for each item: {{"id": "...", "answer": "..."}}
"""
GRADE = """Each item has a question, its reference answer, and a reply. Grade the reply by what it means:
"right" if it gives all that the reference asks for, "partly" if it gives some and contradicts none,
"unknown" if it says that it cannot tell, and otherwise "wrong".
A reply that gives an outdated value as the present one is wrong.
Write {name}.jsonl beside this file, with one line for each item: {{"id": "...", "grade": "..."}}
"""
PLAIN_CHARACTERS = 600


def plain_messages(hits, query, max_tokens, now):
    """The best of these messages that fit, in date order, each on a line with its date and speaker."""
    heading, words = HEADING.format(now.date()), Question.read(query, now).words
    left, shown = max_tokens - tokens(heading), []
    for hit in hits:
        quote = Quote.of("", hit.episode, spans.matching(hit.text, words, PLAIN_CHARACTERS, hit.excerpt))
        line = f"\n- {lines.line([quote], (), now, current=False).alone()}"
        if tokens(line) <= left:
            left -= tokens(line)
            shown.append((quote.order, line))
    return heading + "".join(line for _, line in sorted(shown))


def prompts(chat, questions, options, login):
    """For each question, a list with an item for each variant."""
    reranker = CrossEncoderReranker() if options.rerank else None
    shared = {"reinforce": False, "reranker": reranker}
    with chat.opened(options.keep or "answers", login) as memory:
        for question, reference, kind in questions:
            hits = memory.search(question, 100, kind="episode", include_archived=True, **shared)
            variants = {}
            for budget in options.max_tokens:
                context = memory.context(question, max_tokens=budget, rerank=options.rerank, **shared)
                variants[f"context, {budget}"] = context
                variants[f"plain, {budget}"] = plain_messages(hits, question, budget, memory.now())
            common = {"chat": chat.name, "question": question, "reference": reference, "kind": kind}
            yield [common | {"variant": name, "prompt": text} for name, text in variants.items()]


def ask(options):
    if options.out.exists():
        sys.exit(f"{options.out} exists. Give a new folder, so that no earlier reply is counted.")
    if options.sheets < (variants := 2 * len(options.max_tokens)):
        sys.exit(f"Give at least {variants} sheets, one for each prompt of a question.")
    draw, groups = random.Random(options.seed), []
    with ExitStack() as stack:
        login = {} if options.keep else stack.enter_context(own_server())[0]
        for name in options.sets:
            chats = list(READERS[name](options.data / name))
            every = [(chat.name, question) for chat in chats for question in chat.questions]
            if not every:
                sys.exit(f"{options.data / name} has no questions.")
            chosen = draw.sample(every, min(options.questions, len(every)))
            for chat in chats:
                if own := [question for owner, question in chosen if owner == chat.name]:
                    found = prompts(chat, own, options, login)
                    groups += [[item | {"set": name} for item in group] for group in found]
    # A question's prompts stand together, so dealing them out gives each to another sheet.
    items = [item for group in draw.sample(groups, len(groups)) for item in draw.sample(group, len(group))]
    key = {f"{draw.getrandbits(32):08x}": item for item in items}
    options.out.mkdir(parents=True)
    (options.out / "key.json").write_text(json.dumps(key, indent=1), "utf-8")
    texts = {id: f"{item['prompt']}\n\nThe user: {item['question']}" for id, item in key.items()}
    write_sheets(options.out / "ask", ASK, texts, options.sheets)


def grade(options):
    key = json.loads((options.out / "key.json").read_bytes())
    answers = replies(options.out / "ask", "answer", key)
    texts = {
        id: f"Question: {item['question']}\nReference: {item['reference']}\nReply: {answers[id]}"
        for id, item in key.items()
    }
    write_sheets(options.out / "grade", GRADE, texts, options.sheets)


def total(options):
    key = json.loads((options.out / "key.json").read_bytes())
    grades = replies(options.out / "grade", "grade", key)
    if bad := {id: each for id, each in grades.items() if each not in GRADES}:
        sys.exit(f"A grade is one of {', '.join(GRADES)}. These are not: {bad}")
    rows = defaultdict(dict)
    for id, item in key.items():
        rows[item["set"], item["variant"]][item["chat"], item["question"], item["reference"]] = grades[id]
    print(f"| Set | Prompt | Questions | {' | '.join(GRADES)} | Right, over plain |\n{'|---' * 8}|")
    for (name, variant), graded in sorted(rows.items()):
        counts = Counter(graded.values())
        shares = " | ".join(f"{counts[each] / len(graded):.2f}" for each in GRADES)
        plain = rows.get((name, variant.replace("context", "plain")))
        print(f"| {name} | {variant} | {len(graded)} | {shares} | {gain(graded, plain)} |")


def gain(graded, plain):
    """Paired by question, with its standard error."""
    if plain is None or plain is graded:
        return ""
    gains = [(graded[each] == "right") - (plain[each] == "right") for each in graded]
    return f"{statistics.mean(gains):+.2f} ± {statistics.pstdev(gains) / math.sqrt(len(gains)):.2f}"


def write_sheets(folder, task, texts, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        name, ids = f"sheet-{number + 1:02}", sorted(list(texts)[number::count])
        items = "".join(f"\n=== {id} ===\n{texts[id]}\n" for id in ids)
        (folder / f"{name}.txt").write_text(task.format(name=name) + items, "utf-8")
    print(f"Wrote {len(texts)} items on {count} sheets to {folder}")


def replies(folder, field, key):
    found = {}
    for file in sorted(folder.glob("*.jsonl")):
        for number, line in enumerate(file.read_text("utf-8").split("\n"), 1):
            try:
                found |= {reply["id"]: reply[field] for reply in map(json.loads, filter(str.strip, [line]))}
            except (ValueError, KeyError, TypeError):
                sys.exit(f'Line {number} of {file} is not like {{"id": "...", "{field}": "..."}}.')
    if missing := sorted(key.keys() - found.keys()):
        sys.exit(f"{folder} has no {field} for {len(missing)} items, such as {', '.join(missing[:5])}.")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    asking, grading, totalling = (commands.add_parser(each.__name__) for each in (ask, grade, total))
    asking.add_argument("data", type=Path, help="The folder that has a folder for each set")
    for command, run in ((asking, ask), (grading, grade), (totalling, total)):
        command.add_argument("out", type=Path)
        command.set_defaults(run=run)
    asking.add_argument("--sets", nargs="+", choices=READERS, default=list(READERS))
    asking.add_argument("--questions", type=int, default=50, help="How many to draw from each set")
    asking.add_argument("--max-tokens", type=int, nargs="+", default=[1000, 2000])
    asking.add_argument("--rerank", action=argparse.BooleanOptionalAction, default=True)
    asking.add_argument(
        "--keep", metavar="PREFIX", help="Use your usual server, and keep what is loaded there"
    )
    asking.add_argument("--seed", type=int, default=0)
    asking.add_argument("--sheets", type=int, default=6, help="How many to write")
    grading.add_argument("--sheets", type=int, default=2, help="How many to write")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
