"""Chats with questions and their reference answers, from the upstream formats."""

import json
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from unittest.mock import patch

from data.long import score
from retrieval_data import locomo as locomo_turns
from retrieval_data import read_json

from graphmem import Memory

# Each kind of BEAM's questions has its reference under another key.
_REFERENCES = ("answer", "ideal_answer", "ideal_response", "expected_compliance")
_NOT_ASKED = ("abstention", "event_ordering", "summarization")


@dataclass
class Chat:
    """`messages` are arguments of `add`. Each question is its text, its reference and its kind."""

    name: str
    messages: list[dict]
    questions: list[tuple[str, str, str]]
    # A long life as its file has it.
    life: dict | None = None

    @property
    def asked_at(self):
        return max(message["at"] for message in self.messages) + timedelta(days=1)

    def opened(self, prefix, login):
        """Its memory, a day after the last message. What an earlier run loaded whole is used as it is."""
        namespace = f"{prefix}-{self.name}"
        memory = Memory(namespace, clock=lambda: self.asked_at, **login)
        if len(memory.episodes(include_archived=True)) < len(self.messages):
            if self.life:
                # It is lived as the scorer lives it, with a tick each week.
                with patch.object(score, "Memory", lambda _, **options: Memory(namespace, **options)):
                    score.lived(self.life["messages"], [None], **login).close()
            else:
                memory.add_many(self.messages)
        return memory


def locomo(folder):
    for sample, corpus in zip(read_json(folder), locomo_turns(folder), strict=True):
        asked = [each for each in sample["qa"] if each["category"] <= 4]
        questions = [(each["question"], str(each["answer"]), str(each["category"])) for each in asked]
        yield Chat(corpus.name, corpus.messages, questions)


def beam(folder):
    for file in sorted(folder.glob("*/chat.json")):
        messages = []
        for batch in json.loads(file.read_bytes()):
            turns = [turn for exchange in batch["turns"] for turn in exchange]
            anchor = next(filter(None, (each.get("time_anchor") for each in (batch, *turns))))
            at = datetime.strptime(anchor + "Z", "%B-%d-%Y%z")
            messages += [
                _turn(turn["id"], turn["role"], re.sub(r"\s*->->.*\Z", "", turn["content"]), anchor, at)
                for turn in turns
            ]
        questions = [
            (each["question"], next(each[key] for key in _REFERENCES if key in each), kind)
            for kind, asked in json.loads(file.with_name("probing_questions.json").read_bytes()).items()
            if kind not in _NOT_ASKED
            for each in asked
        ]
        yield Chat(f"beam-{file.parent.name}", messages, questions)


def long(folder):
    for file in sorted(folder.glob("*.jsonl")):
        for life in map(json.loads, file.read_bytes().splitlines()):
            messages = [
                _turn(
                    number, each["role"], each["content"], each["session"], datetime.fromisoformat(each["at"])
                )
                for number, each in enumerate(life["messages"])
            ]
            questions = [(each["question"], each["answer"], each["kind"]) for each in life["checks"]]
            yield Chat(life["id"], messages, questions, life)


def _turn(id, role, text, session, at):
    return {"content": [{"id": str(id), "role": role, "content": text}], "session": session, "at": at}


READERS = {"locomo": locomo, "beam": beam, "long": long}
