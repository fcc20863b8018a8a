"""The policy's `blank_secrets`: what a caller gives is blanked before anything else sees it."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from graphmem.core.claims import Source, logged
from graphmem.core.identity import tags
from graphmem.core.protocol import Claim, Message
from graphmem.core.settings import Policy
from graphmem.writing.extracting import BLANK
from graphmem.writing.secret_patterns import secret_spans

if TYPE_CHECKING:
    from graphmem.writing.facts import StatedFact
    from graphmem.writing.messages import Draft


def blank_text(policy: Policy, text: str, label: str = "") -> str:
    """`label` says what the text is, such as a predicate or a metadata key: "password" gives it away."""
    if not policy.blank_secrets:
        return text
    lead = f"{label}: " if label else ""
    characters = list(lead + text)
    for start, end in secret_spans(lead + text):
        characters[start:end] = BLANK * (end - start)
    return "".join(characters[len(lead) :])


def blank_json(policy: Policy, value: Any, label: str = "") -> Any:
    if isinstance(value, dict):
        return {blank_text(policy, key): blank_json(policy, each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [blank_json(policy, each, label) for each in value]
    if isinstance(value, str | int) and not isinstance(value, bool):
        blanked = blank_text(policy, str(value), label)
        return value if blanked == str(value) else blanked
    return value


def blank_claim(policy: Policy, claim: Claim) -> Claim:
    labels = {"subject": "", "scope": "", "object": claim.predicate, "replaces": claim.predicate}
    parts = {
        name: blank_text(policy, text, label or "")
        for name, label in labels.items()
        if (text := getattr(claim, name))
    }
    if claim.predicate:
        parts["predicate"] = blank_text(policy, claim.predicate)
    return claim.model_copy(update=parts)


def blank_message(policy: Policy, message: Message) -> Message:
    topic = message.topic and blank_text(policy, message.topic)
    return message.model_copy(update={"text": blank_text(policy, message.text), "topic": topic})


def blank_draft(policy: Policy, draft: "Draft") -> "Draft":
    """Its id, speaker and session are the caller's means to find it again, and stay as they are."""
    if not policy.blank_secrets:
        return draft
    message = blank_message(policy, draft.message)
    return replace(
        draft,
        message=message,
        metadata=json.dumps(blank_json(policy, json.loads(draft.metadata)), ensure_ascii=False),
        told=draft.told and tuple(blank_claim(policy, claim) for claim in draft.told),
        blanked=draft.blanked or message.text != draft.message.text,
    )


def blank_statement(policy: Policy, stated: "StatedFact") -> "StatedFact":
    if not policy.blank_secrets:
        return stated
    main = stated.logged[-1]
    claim, metadata = blank_claim(policy, stated.claim), blank_json(policy, json.loads(main.metadata))
    source = Source(main.said_at, metadata=metadata, tags=tags(metadata))
    return replace(stated, claim=claim, logged=logged(claim, source, main.id))
