"""Memory as function tools, for any tool-calling API."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import ValidationError

from graphmem import NOTED, Fact, Memory, inputs, limits
from graphmem.errors import GraphMemError, InvalidInputError
from graphmem.integrations.tool_answers import Answer, brief, recalled, scored
from graphmem.integrations.tool_facts import own_name, stated_facts
from graphmem.integrations.tool_schemas import (
    TOOLS,
    Facts,
    Feedback,
    Forget,
    History,
    Offer,
    Profile,
    Recall,
    Remember,
    Tool,
)

# How many of the best matches for a name are looked through for notes on it.
_NOTES = 200


class MemoryTools:
    """remember, recall, history, feedback, forget, profile and facts, for one speaker.

    The model reads `memory`'s namespace together with those in `also` and `read_only`, and may choose to
    write to one in `also`. `rerank` is as in `Memory.context`.
    """

    def __init__(
        self,
        memory: Memory,
        *,
        speaker: str = "user",
        also: Sequence[str] = (),
        read_only: Sequence[str] = (),
        rerank: bool = True,
    ) -> None:
        if not isinstance(memory, Memory):
            raise InvalidInputError(f"memory must be a graphmem.Memory, not {type(memory).__name__}.")
        if inputs.text(speaker, "speaker", limits.ID_CHARACTERS).casefold() in inputs.MACHINE_ROLES:
            raise InvalidInputError(f"What {speaker!r} says states no fact. Give a person's name, or 'user'.")
        self._memory, self._speaker, self._rerank = memory, speaker, rerank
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
            Facts: self._facts,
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
        at = _said_at(call.at)
        facts, beside = stated_facts(memory, call, self._speaker, at)
        result = memory.add(call.text, speaker=self._speaker, at=at, facts=facts, category=call.kind)
        (episode,) = result.episodes
        if call.pin:
            # A pinned fact leaves the profile when it ends, which its message would not.
            for id in [fact.id for fact in (*result.added, *result.confirmed)] or [episode.id]:
                memory.pin(id)
        changes = {name: list(map(brief, getattr(result, name))) for name in ("added", "confirmed", "ended")}
        more: Answer = {"warnings": result.warnings, "still_holds": list(map(brief, beside))}
        if result.not_found:
            missing = f"No stored fact has the value {result.not_found[0]!r}, so nothing was replaced."
            more |= {"not_found": result.not_found, "note": missing}
        more = {name: value for name, value in more.items() if value}
        return {"id": episode.id, **self._home(memory.namespace), **changes, **more}

    def _recall(self, memory: Memory, call: Recall) -> Answer:
        found = memory.threads(
            call.query,
            call.limit,
            as_of=_as_of(call.as_of, memory.now()),
            include_history=call.include_history,
            since=call.since or None,
            until=call.until or None,
            also=self._others,
            min_score=call.min_score,
            rerank=self._rerank,
        )
        memories = [recalled(each) | scored(each) | self._home(each.namespace) for each in found]
        good = any(each.good_match for each in found)
        return {"memories": memories} | ({} if good else {"note": "Nothing matched well."})

    def _facts(self, memory: Memory, call: Facts) -> Answer:
        if not (call.subject or call.kind):
            raise InvalidInputError("Give a subject or a kind. For an overview, call profile.")
        subject = call.subject and own_name(call.subject, self._speaker)
        known = (
            _about(memory, subject) if subject else memory.facts(category=call.kind, include_archived=True)
        )
        facts = [fact for fact in known if call.kind in (None, fact.category)]
        facts.sort(key=lambda fact: fact.confirmed_at or fact.recorded_at)
        found = memory.threads(ids=[fact.id for fact in facts[-call.limit :]])
        # One message may state several of them.
        lines = {(each.line.source.id, each.line.text): each for each in found}
        left_out = {"left_out": len(facts) - call.limit} if len(facts) > call.limit else {}
        return {"memories": [recalled(each) for each in lines.values()], **left_out}

    def _profile(self, memory: Memory, call: Profile) -> Answer:
        return {"profile": memory.context(max_tokens=call.max_tokens, also=self._others)}

    def _history(self, memory: Memory, call: History) -> Answer:
        fact = memory.get(call.id)
        if isinstance(fact, Fact) and fact.predicate == NOTED:
            # All of a speaker's notes share one slot, so a note's history is its thread.
            return {"facts": [recalled(each) for each in memory.threads(ids=[fact.id])]}
        return {"facts": list(map(brief, memory.history(call.id)))}

    def _feedback(self, memory: Memory, call: Feedback) -> Answer:
        match call.signal:
            case "useful":
                changed = memory.access(call.id)
            case "pin":
                changed = memory.pin(call.id)
            case "unpin":
                changed = memory.unpin(call.id)
            case signal:
                changed = memory.weaken(call.id, signal)
        return brief(changed) | {"strength": round(changed.strength, 2)}

    def _forget(self, memory: Memory, call: Forget) -> Answer:
        report = memory.forget(call.id)
        return {
            "erased": [*report.facts, *report.episodes],
            "true_again": list(map(brief, report.reopened)),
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


def _about(memory: Memory, name: str) -> list[Fact]:
    """A note's subject is its speaker, so the notes on somebody else are those that name them."""
    named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    hits = memory.search(name, _NOTES, kind="fact", include_archived=True, reinforce=False)
    facts = [
        *(hit.fact for hit in hits if hit.fact and not hit.outdated and named.search(hit.text)),
        *memory.facts(name, include_archived=True),
        *memory.facts(object=name, include_archived=True),
    ]
    return list({fact.id: fact for fact in facts}.values())
