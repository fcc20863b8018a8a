"""The policy's `blank_secrets`: what a caller gives is blanked before anything else sees it."""

from typing import Any

from graphmem.core.protocol import Claim
from graphmem.core.settings import Policy
from graphmem.text.blanks import blanked
from graphmem.text.secrets import secret_spans


def blank_text(policy: Policy, text: str, label: str = "") -> str:
    """`label` says what the text is, such as a predicate or a metadata key."""
    spans = list(secret_spans(text, label)) if policy.blank_secrets else []
    return blanked(text, spans) if spans else text


def blank_json(policy: Policy, value: Any, label: str = "") -> Any:
    if isinstance(value, dict):
        return {blank_text(policy, key): blank_json(policy, each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [blank_json(policy, each, label) for each in value]
    if isinstance(value, str | int) and not isinstance(value, bool):
        text = blank_text(policy, str(value), label)
        return value if text == str(value) else text
    return value


def blank_claim(policy: Policy, claim: Claim) -> Claim:
    labels = {
        "subject": "",
        "predicate": "",
        "scope": "",
        "object": claim.predicate,
        "replaces": claim.predicate,
    }
    parts = {
        name: blank_text(policy, text, label or "")
        for name, label in labels.items()
        if (text := getattr(claim, name))
    }
    return claim.model_copy(update=parts)


def secret_warning(what: str) -> str:
    return (
        f"{what}: A password, key, token or card number was blanked. "
        "To store such values, configure the namespace with Policy(blank_secrets=False)."
    )
