"""Memories as a tool's answer has them: only what a model needs, since it pays for every token."""

from datetime import datetime
from typing import Any

from graphmem import Ending, Episode, Fact, Line, Thread

Answer = dict[str, Any]
_TEXT_CHARACTERS = 2000


def recalled(thread: Thread) -> Answer:
    """The id is the fact's if there is one, and the text is what was said."""
    line, memory = thread.line, thread.memory
    answer = brief(memory) | _said(line) | {"outdated": line.outdated}
    answer.pop("words", None)
    if line.source.id != memory.id and not line.outdated:
        # An end is given only if it is sure. `later` has the words that a guess went by.
        answer.pop("valid_to")
    if thread.answers:
        answer["in_reply_to"] = _said(thread.answers)
    if thread.later:
        answer["later"] = [
            {"id": (each.fact_ids or [each.source.id])[0], **_said(each)} for each in thread.later
        ]
    return answer


def scored(thread: Thread) -> Answer:
    return {"score": round(thread.score, 2)} | ({} if thread.good_match else {"weak_match": True})


def brief(memory: Fact | Episode) -> Answer:
    text = memory.text if len(memory.text) <= _TEXT_CHARACTERS else f"{memory.text[:_TEXT_CHARACTERS]}..."
    kind = "episode" if isinstance(memory, Episode) else "fact"
    marks: Answer = {"pinned": memory.pinned}
    if isinstance(memory, Fact):
        words = memory.words and memory.words != memory.object and memory.words[:_TEXT_CHARACTERS]
        marks |= {"words": words, "category": memory.category, "retracted": memory.retracted}
    given = {name: value for name, value in marks.items() if value}
    return {"id": memory.id, "kind": kind, "text": text, **_when(memory), **given}


def _said(line: Line) -> Answer:
    ended = {"no_longer_true": list(map(_ended, line.endings))} if line.endings else {}
    return {"text": line.text[:_TEXT_CHARACTERS], **_when(line.source), **ended}


def _when(memory: Fact | Episode) -> Answer:
    if isinstance(memory, Fact):
        start, end = memory.local_interval
        return {"valid_from": _time(start), "valid_to": _time(end)}
    topic = {"topic": memory.topic} if memory.topic else {}
    return {"speaker": memory.speaker, "at": _time(memory.local(memory.at)), **topic}


def _ended(ending: Ending) -> str:
    return ending.what or f"All of it ({' '.join(filter(None, (ending.how, _time(ending.at))))})"


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
