"""Memory as function tools, for any tool-calling API."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import ValidationError

from graphmem import AddResult, Episode, Fact, Hit, Memory, inputs, limits
from graphmem.errors import GraphMemError, InvalidInputError
from graphmem.integrations.tool_schemas import (
    TOOLS,
    Feedback,
    Forget,
    History,
    Offer,
    Profile,
    Recall,
    Remember,
    Tool,
)

Answer = dict[str, Any]
_SELF = ("i", "me", "myself", "user", "the user")
_TEXT_CHARACTERS = 2000


class MemoryTools:
    """remember, recall, history, feedback, forget and profile, for one speaker.

    The model reads `memory`'s namespace together with those in `also` and `read_only`, and may choose to
    write to one in `also`.
    """

    def __init__(
        self,
        memory: Memory,
        *,
        speaker: str = "user",
        also: Sequence[str] = (),
        read_only: Sequence[str] = (),
    ) -> None:
        if not isinstance(memory, Memory):
            raise InvalidInputError(f"memory must be a graphmem.Memory, not {type(memory).__name__}.")
        if inputs.text(speaker, "speaker", limits.ID_CHARACTERS).casefold() in inputs.MACHINE_ROLES:
            raise InvalidInputError(f"What {speaker!r} says states no fact. Give a person's name, or 'user'.")
        self._memory, self._speaker = memory, speaker
        self._offer = Offer.of(memory.namespace, also, read_only)
        self._others = self._offer.namespaces_for(Recall)[1:]

    def schemas(self, api: Literal["openai", "responses", "anthropic"] = "openai") -> list[dict[str, Any]]:
        """The `tools` argument of OpenAI's Chat Completions, its Responses API, or Anthropic's Messages."""
        inputs.choice(api, "api", ("openai", "responses", "anthropic"))
        key = "input_schema" if api == "anthropic" else "parameters"
        plain = [
            {"name": n, "description": t.description(), key: t.parameters(self._offer.namespaces_for(t))}
            for n, t in TOOLS.items()
        ]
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
            Profile: self._profile,
        }
        tool = TOOLS[inputs.choice(name, "The tool", list(TOOLS))]
        given = _given(tool, arguments)
        memory = self._memory
        if self._others and tool.namespace_use and "namespace" in given:
            chosen = inputs.choice(given.pop("namespace"), "namespace", self._offer.namespaces_for(tool))
            memory = memory.for_namespace(chosen)
        answer: Answer = handlers[tool](memory, _parsed(tool, given))
        return answer

    def _remember(self, memory: Memory, call: Remember) -> Answer:
        if any((call.subject, call.predicate, call.object, call.scope, call.replaces)):
            result = self._remember_exactly(memory, call)
        else:
            result = memory.add(call.text, speaker=self._speaker, at=_said_at(call.at))
        changes = {name: list(map(_brief, getattr(result, name))) for name in ("added", "confirmed", "ended")}
        if result.not_found:
            missing = f"No stored fact has the value {result.not_found[0]!r}, so nothing was replaced."
            return {"id": result.episodes[0].id, **changes, "not_found": result.not_found, "note": missing}
        warned = {"warnings": result.warnings} if result.warnings else {}
        return {"id": result.episodes[0].id, **self._home(memory.namespace), **changes, **warned}

    def _remember_exactly(self, memory: Memory, call: Remember) -> AddResult:
        """The text is the fact's source, so that forgetting either takes the other's words along."""
        if not (call.predicate and call.object):
            raise InvalidInputError("An exact fact needs both predicate and object. Or give only the text.")
        subject = call.subject if call.subject and call.subject.casefold() not in _SELF else self._speaker
        fact = {"subject": subject, "predicate": call.predicate, "object": call.object}
        given = {"scope": call.scope or None, "replaces": call.replaces or None}
        return memory.add(call.text, speaker=self._speaker, at=_said_at(call.at), facts=[fact | given])

    def _recall(self, memory: Memory, call: Recall) -> Answer:
        hits = memory.search(
            call.query,
            call.limit,
            as_of=_as_of(call.as_of, memory.now()),
            include_history=call.include_history,
            since=call.since or None,
            until=call.until or None,
            also=self._others,
            min_score=memory.answer_score() if call.min_score is None else call.min_score,
        )
        return {"memories": [_recalled(hit) | self._home(hit.namespace) for hit in hits]}

    def _profile(self, memory: Memory, call: Profile) -> Answer:
        return {"profile": memory.context(max_tokens=call.max_tokens, also=self._others)}

    def _history(self, memory: Memory, call: History) -> Answer:
        return {"facts": list(map(_brief, memory.history(call.id)))}

    def _feedback(self, memory: Memory, call: Feedback) -> Answer:
        changed = memory.access(call.id) if call.signal == "useful" else memory.weaken(call.id, call.signal)
        return _brief(changed) | {"strength": round(changed.strength, 2)}

    def _forget(self, memory: Memory, call: Forget) -> Answer:
        report = memory.forget(call.id)
        return {
            "erased": [*report.facts, *report.episodes],
            "true_again": list(map(_brief, report.reopened)),
            "still_mentioned_in": report.still_mentioned_in,
        }

    def _home(self, namespace: str) -> Answer:
        return {"namespace": namespace} if self._others else {}


def _given(tool: type[Tool], arguments: str | Mapping[str, Any]) -> dict[str, Any]:
    """Models write null for what they mean to leave out."""
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"The arguments for {tool.name()} are not JSON: {error}") from None
    if not isinstance(given, Mapping):
        raise InvalidInputError(f"Bad arguments for {tool.name()}: they must be one JSON object.")
    return {name: value for name, value in given.items() if value is not None}


def _parsed(tool: type[Tool], given: Mapping[str, Any]) -> Tool:
    try:
        return tool.model_validate(given)
    except ValidationError as error:
        raise InvalidInputError(f"Bad arguments for {tool.name()}:{inputs.problems(error)}") from None


def _said_at(given: str | None) -> inputs.Time | None:
    """A year or a month counts from its start. A time is passed on as it is, with its zone."""
    return inputs.period(given, "at")[0] if given and _is_loose(given) else given or None


def _as_of(given: str | None, now: datetime) -> inputs.Time | None:
    """A year or a month is asked about at its end, by when all that was said in it is known."""
    if not (given and _is_loose(given)):
        return given or None
    start, end = inputs.period(given, "as_of")
    return now if start <= now < end else end - timedelta(seconds=1)


def _is_loose(time: str) -> bool:
    return bool(re.fullmatch(r"\d{4}(-\d\d)?", time.strip()))


def _recalled(hit: Hit) -> Answer:
    answer = _brief(hit.memory) | {
        "text": hit.excerpt,
        "score": round(hit.score, 2),
        "outdated": hit.outdated,
    }
    if hit.episode and hit.outdated:
        answer["no_longer_true"] = [fact.text for fact in hit.ended] or [
            "The text has been edited or withdrawn."
        ]
    return answer


def _brief(memory: Fact | Episode) -> Answer:
    """Only what a model needs, since it pays for every token."""
    text = memory.text if len(memory.text) <= _TEXT_CHARACTERS else f"{memory.text[:_TEXT_CHARACTERS]}..."
    if isinstance(memory, Episode):
        return {
            "id": memory.id,
            "kind": "episode",
            "text": text,
            "speaker": memory.speaker,
            "at": _time(memory.local(memory.at)),
        } | ({"topic": memory.topic} if memory.topic else {})
    start, end = memory.local_interval
    dates = {"valid_from": _time(start), "valid_to": _time(end)}
    return {"id": memory.id, "kind": "fact", "text": text, **dates} | (
        {"retracted": True} if memory.retracted else {}
    )


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
