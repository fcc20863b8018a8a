"""Memory as function tools, for any tool-calling API."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal

from pydantic import ValidationError

from graphmem import AddResult, Episode, Fact, Memory, inputs, limits
from graphmem.errors import GraphMemError, InvalidInputError
from graphmem.integrations.tool_schemas import TOOLS, Feedback, Forget, History, Recall, Remember, Tool

Answer = dict[str, Any]
_SELF = ("i", "me", "myself", "user", "the user")
_TEXT_CHARACTERS = 2000


class MemoryTools:
    """remember, recall, history, feedback and forget, on one namespace and for one speaker."""

    def __init__(self, memory: Memory, *, speaker: str = "user") -> None:
        if not isinstance(memory, Memory):
            raise InvalidInputError(f"memory must be a graphmem.Memory, not {type(memory).__name__}.")
        if inputs.text(speaker, "speaker", limits.ID_CHARACTERS).casefold() in inputs.MACHINE_ROLES:
            raise InvalidInputError(f"What {speaker!r} says states no fact. Give a person's name, or 'user'.")
        self._memory, self._speaker = memory, speaker

    def schemas(self, api: Literal["openai", "responses", "anthropic"] = "openai") -> list[dict[str, Any]]:
        """The `tools` argument of OpenAI's Chat Completions, its Responses API, or Anthropic's Messages."""
        inputs.choice(api, "api", ("openai", "responses", "anthropic"))
        key = "input_schema" if api == "anthropic" else "parameters"
        plain = [{"name": n, "description": t.description(), key: t.parameters()} for n, t in TOOLS.items()]
        if api == "responses":
            return [{"type": "function", **tool, "strict": False} for tool in plain]
        return plain if api == "anthropic" else [{"type": "function", "function": tool} for tool in plain]

    def call(self, name: str, arguments: str | Mapping[str, Any]) -> str:
        """Run a model's call, and return JSON for it to read. A failure is `{"error": ...}`."""
        try:
            answer = self.run(name, arguments)
        except GraphMemError as error:
            answer = {"error": str(error)}
        return json.dumps(answer, ensure_ascii=False)

    def run(self, name: str, arguments: str | Mapping[str, Any]) -> Answer:
        """As `call`, but it returns a dict and raises a failure."""
        handlers: dict[type[Tool], Any] = {
            Remember: self._remember,
            Recall: self._recall,
            History: self._history,
            Feedback: self._feedback,
            Forget: self._forget,
        }
        call = _parsed(TOOLS[inputs.choice(name, "The tool", list(TOOLS))], arguments)
        answer: Answer = handlers[type(call)](call)
        return answer

    def _remember(self, call: Remember) -> Answer:
        if any((call.subject, call.predicate, call.object, call.scope, call.replaces)):
            result = self._remember_exactly(call)
        else:
            result = self._memory.add(call.text, speaker=self._speaker, at=call.at or None)
        changes = {name: list(map(_brief, getattr(result, name))) for name in ("added", "confirmed", "ended")}
        return {"id": result.episodes[0].id, **changes}

    def _remember_exactly(self, call: Remember) -> AddResult:
        """The text is the fact's source, so that forgetting either takes the other's words along."""
        if not (call.predicate and call.object):
            raise InvalidInputError("An exact fact needs both predicate and object. Or give only the text.")
        subject = call.subject if call.subject and call.subject.casefold() not in _SELF else self._speaker
        fact = {"subject": subject, "predicate": call.predicate, "object": call.object}
        given = {"scope": call.scope or None, "replaces": call.replaces or None}
        return self._memory.add(call.text, speaker=self._speaker, at=call.at or None, facts=[fact | given])

    def _recall(self, call: Recall) -> Answer:
        hits = self._memory.search(
            call.query, call.limit, as_of=call.as_of or None, include_history=call.include_history
        )
        found = ((hit.fact or hit.episode, hit.outdated) for hit in hits)
        return {"memories": [_brief(each) | {"outdated": outdated} for each, outdated in found if each]}

    def _history(self, call: History) -> Answer:
        return {"facts": list(map(_brief, self._memory.history(call.id)))}

    def _feedback(self, call: Feedback) -> Answer:
        memory = self._memory
        changed = memory.access(call.id) if call.signal == "useful" else memory.weaken(call.id, call.signal)
        return _brief(changed) | {"strength": round(changed.strength, 2)}

    def _forget(self, call: Forget) -> Answer:
        report = self._memory.forget(call.id)
        return {
            "erased": [*report.facts, *report.episodes],
            "true_again": list(map(_brief, report.reopened)),
            "still_mentioned_in": report.still_mentioned_in,
        }


def _parsed(tool: type[Tool], arguments: str | Mapping[str, Any]) -> Tool:
    """Models write null for what they mean to leave out."""
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
        if isinstance(given, Mapping):
            given = {name: value for name, value in given.items() if value is not None}
        return tool.model_validate(given)
    except ValidationError as error:
        raise InvalidInputError(f"Bad arguments for {tool.name()}:{inputs.problems(error)}") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"The arguments for {tool.name()} are not JSON: {error}") from None


def _brief(memory: Fact | Episode) -> Answer:
    """Only what a model needs, since it pays for every token."""
    text = memory.text if len(memory.text) <= _TEXT_CHARACTERS else f"{memory.text[:_TEXT_CHARACTERS]}..."
    if isinstance(memory, Episode):
        return {
            "id": memory.id,
            "kind": "episode",
            "text": text,
            "speaker": memory.speaker,
            "at": _time(memory.at),
        }
    dates = {"valid_from": _time(memory.valid_from), "valid_to": _time(memory.valid_to)}
    return {"id": memory.id, "kind": "fact", "text": text, **dates} | (
        {"retracted": True} if memory.retracted else {}
    )


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
