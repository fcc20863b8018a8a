"""Where the keys, tokens, passwords, private keys and card numbers stand in a text.

Kingfisher knows the forms of several hundred providers' credentials, and scans without the network. It is
made for source code, so the few patterns here add how people give a secret in conversation.
"""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from graphmem.assets.folders import cache_folder
from graphmem.errors import InvalidInputError

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

Span = tuple[int, int]

# Kingfisher expects a space or a quote around a key, where prose has brackets, a comma or a full stop.
_PUNCTUATION = re.compile(r"[^\w\s./+=~-]|\.(?![\w-])", re.ASCII)
_ESCAPE = re.compile(r"\\[nrt\"]")
_OPAQUE = r"(?<![\w/+.-])(?=[\w/+.-]{0,200}\d)(?=[\w/+.-]{0,200}[a-z])\w[\w/+.-]{18,}[\w/+]=*"
_PASSWORD = r"(?<![a-z])pass(?:word|wd|phrase|code)(?![a-z])"
_PATTERNS = [
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        # "my API key for staging is 9f8e...", "Authorization: Bearer 9f8e..."
        rf"(?:(?:api|access|auth|private|licen[cs]e).?key|token|secret|bearer|credentials?)(?![a-z])"
        rf"[^\n/]{{0,40}}?\s*(?P<secret>{_OPAQUE})",
        # "my key is 9fXe...". In one letter case it is more likely a record's id.
        rf"(?<![a-z])key(?: is|\W)\W{{0,4}}"
        rf"(?-i:(?=\S{{0,200}}[A-Z])(?=\S{{0,200}}[a-z]))(?P<secret>{_OPAQUE})",
        # password = "two words", password: anything
        rf"{_PASSWORD}[\"']? ?(?:[:=]|is) ?(?P<quote>[\"'`])(?P<secret>[^\n]{{1,200}}?)(?P=quote)",
        rf"{_PASSWORD}[\"']? ?[:=] ?(?P<secret>[^\s\"'`]+)",
        # "the password for the wifi is hunter2", but not "my password is too short"
        rf"{_PASSWORD}[^\n.,;?!]{{0,40}}? (?:is|was|to):? "
        r"(?P<secret>(?=\S{0,100}[\d@#$%&*])\S{4,}[^\s.,;])",
        # Kingfisher passes these over when they come without their other half, or are cut short.
        r"(?-i:\b(?P<secret>(?:AKIA|ASIA)[A-Z0-9]{16}|(?:sk-|gmk_)(?=[\w-]{0,200}\d)[\w-]{20,}))",
        r"(?P<secret>-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY[ A-Z]{0,10}-----"
        r"(?:\s*+(?:[a-z0-9+/=]{16,}+|[\w-]{1,20}: [^\n]*+))*+"
        r"(?:[\sa-z0-9+/=]{0,30}-----END[ A-Z0-9]+-----)?)",
    )
]
# As cards are printed: in one run, in fours, or as American Express and Diners group them.
_CARD = re.compile(
    r"(?<!(?a:[\w-]))(?<!\d\.)(?=(?:2[2-7]|[3-6]))"
    r"(?=(\d{13,19}|\d{4}(?:[\s.-]\d{4}){3}|\d{4}[\s-]\d{6}[\s-]\d{4,5})(?!(?a:[\w-])))"
)
_loading = threading.Lock()


def secret_spans(text: str) -> Iterator[Span]:
    # In a tool call's JSON, a key may follow the two characters of an escape with no space between.
    plain = _ESCAPE.sub(lambda escape: ' "' if escape[0] == '\\"' else " \n", text)
    yield from _credentials(plain)
    for pattern in _PATTERNS:
        yield from (match.span("secret") for match in pattern.finditer(plain))
    yield from (match.span(1) for match in _CARD.finditer(plain) if _passes_luhn(match[1]))


def scanner() -> "Scanner":
    with _loading:
        return _loaded()


@cache
def _loaded() -> "Scanner":
    try:
        from kingfisher_sdk import Rules, Scanner
    except ImportError:
        raise InvalidInputError(
            "The policy has blank_secrets, which needs an extra: pip install 'graphmem[secrets]'"
        ) from None
    # Compiling the rules takes seconds, so they are kept beside the downloads.
    return Scanner(Rules(confidence="low", cache_dir=cache_folder() / "secret-rules"))


def _credentials(text: str) -> Iterator[Span]:
    for form in {text, _PUNCTUATION.sub(" ", text)}:
        # One byte for each character makes the scanner's offsets those of the text.
        for finding in scanner().scan(form.encode("ascii", "replace")):
            # The others are what a secret goes with, such as a host or a user's name.
            if finding.visible:
                yield finding.location["start_offset"], finding.location["end_offset"]


def _passes_luhn(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
