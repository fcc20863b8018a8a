"""The public data sets, read from their upstream formats as messages to add and questions to ask."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from lives import has

from graphmem import Schema

TOP = 10


@dataclass
class Question:
    text: str
    measure: str
    # From the hits, best first, to a mark between 0 and 1.
    mark: Callable
    kind: str = "episode"


@dataclass
class Corpus:
    """What goes into one namespace."""

    name: str
    messages: list[dict]
    questions: list[Question] = field(default_factory=list)
    schema: Schema | None = None

    @property
    def asked_at(self):
        return max(message["at"] for message in self.messages) + timedelta(days=1)


def read_json(folder):
    return [row for file in sorted(folder.glob("*.json")) for row in json.loads(file.read_bytes())]


def locomo(folder):
    for sample in read_json(folder):
        talk, messages = sample["conversation"], []
        for session, turns in talk.items():
            if isinstance(turns, list):
                said = datetime.strptime(talk[f"{session}_date_time"] + "Z", "%I:%M %p on %d %B, %Y%z")
                messages += [
                    {
                        "id": turn["dia_id"],
                        "content": f"{turn['text']} {turn.get('blip_caption', '')}".strip(),
                        "speaker": turn["speaker"],
                        "session": session,
                        "at": said,
                    }
                    for turn in turns
                ]
        questions = [
            evidence_question(each["question"], "LoCoMo", evidence)
            for each in sample["qa"]
            if each["category"] <= 4
            and (evidence := set(re.findall(r"D\d+:\d+", " ".join(each["evidence"]))))
        ]
        yield Corpus(f"locomo-{sample['sample_id']}", messages, questions)


def evidence_question(text, measure, evidence):
    """Its mark is the share of the evidence, which is a set of ids, among the hits."""
    return Question(
        text, measure, lambda hits: len(evidence.intersection(hit.id for hit in hits)) / len(evidence)
    )


def factconsolidation(folder):
    """The single-hop and the multi-hop row of one size have the same sentences, so they share a namespace."""
    corpora = {}
    start = datetime(2025, 1, 1, tzinfo=UTC)
    for row in read_json(folder):
        _, hops, size = row["metadata"]["source"].split("_")
        sentences = re.findall(r"^\d+\. (.+)$", row["context"], re.MULTILINE)
        messages = [{"content": text, "at": start + timedelta(minutes=n)} for n, text in enumerate(sentences)]
        fresh = Corpus(f"conflicts-{size}-{len(corpora)}", messages, schema=Schema(default_cardinality="one"))
        measure, top = ("Conflicts, single-hop", 1) if hops == "sh" else ("Conflicts, multi-hop", TOP)
        corpora.setdefault(row["context"], fresh).questions += [
            Question(text, measure, _answered(answers, top), "fact")
            for text, answers in zip(row["questions"], row["answers"], strict=True)
        ]
    return list(corpora.values())


def _answered(answers, top):
    wanted = re.compile("|".join(rf"(?<!\d){re.escape(each)}(?!\d)" for each in answers), re.IGNORECASE)
    return lambda hits: float(any(wanted.search(hit.fact.object) for hit in hits[:top]))


def longmemeval(folder):
    rows = [json.loads(line) for file in sorted(folder.glob("*.jsonl")) for line in file.open("rb")]
    messages, questions = [], []
    for row in rows:
        sessions = []
        for number, session in enumerate(sorted(row["evidence_sessions"], key=lambda each: each["date"])):
            name = f"{row['question_id']}/{number}"
            said = datetime.strptime(session["date"] + "Z", "%Y/%m/%d (%a) %H:%M%z")
            turns = [turn | {"id": f"{name}/{n}"} for n, turn in enumerate(session["turns"])]
            messages += [{"content": [turn], "session": name, "at": said} for turn in turns]
            sessions.append({turn["id"] for turn in turns})
        if row["question_type"] == "knowledge-update" and len(sessions) == 2:
            questions.append(Question(row["question"], "Newer first", _newer_first(*sessions)))
    yield Corpus("longmemeval", sorted(messages, key=lambda message: message["at"]), questions)


def _newer_first(older, newer):
    return lambda hits: float(next((hit.id for hit in hits[:5] if hit.id in older | newer), None) in newer)


def lives(folder):
    """Only the checks with a current value. A question's mark is 1 if any of the hits holds that value."""
    for line in (folder / "lives.jsonl").read_bytes().splitlines():
        life = json.loads(line)
        messages = [
            {
                "content": [{key: message[key] for key in ("role", "content")}],
                "session": message["session"],
                "at": datetime.fromisoformat(message["at"]),
            }
            for message in life["messages"]
        ]
        checks = [check for check in life["checks"] if check["current"]]
        questions = [
            Question(check["question"], "Lives", _holding(check["current"]), None) for check in checks
        ]
        yield Corpus(life["id"], messages, questions)


def _holding(values):
    return lambda hits: float(any(has(hit.text, values) for hit in hits))


READERS = {
    "locomo": locomo,
    "factconsolidation": factconsolidation,
    "longmemeval": longmemeval,
    "lives": lives,
}
