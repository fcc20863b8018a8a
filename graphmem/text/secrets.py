"""Where the keys, tokens, passwords, private keys and card numbers stand in a text.

Kingfisher knows the forms of several hundred providers' credentials, and scans without the network. It is
made for source code, so the patterns here add how people give a secret in conversation.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from graphmem.text.blanks import BLANK, Span
from graphmem.text.words import listed

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_WORDS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(files(__package__).joinpath("secrets.toml").read_text("utf-8")).items()
}

# Kingfisher expects a space or a quote around a key, where prose has brackets, a comma or a full stop.
_PUNCTUATION = re.compile(r"[^\w\s./+=~-]|\.(?![\w-])", re.ASCII)
_ESCAPE = re.compile(r"\\[nrt\"]")

# What a secret is called. The word may end a longer name, such as DB_PASSWORD or accessToken.
_NAME = re.compile(
    r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))(?:"
    r"(?P<phrase>pass ?phrase|(?:seed|recovery) phrase)"
    r"|(?P<password>(?:pg|db)?pass ?w(?:or)?d|pwd?|passwort|contrase[ñn]a|mot de passe|senha|密码|wi-?fi key)"
    r"|(?P<code>passcode|pin(?: code| number)?|cv[vc]2?)"
    r"|(?P<short>pass)"
    r"|(?P<token>(?:api|access|auth|private|secret|licen[cs]e|encryption|signing|master).?key"
    r"|token|secret|bearer|credentials?)"
    r"|(?P<key>key)"
    r")(?![a-z_])",
    re.IGNORECASE,
)
# What leads from that name to the value: "for the wifi is", ":**", " = ", "to", or only a space.
_LINK = re.compile(
    r"[\"'`*\]]{0,3}(?: \([^()\n]{1,40}\))?"
    r"(?: (?:for|of|on|to|at|in|from|i use|we use)(?: [^\s,;?!]{0,59}[^\s,.;:?!]){1,6}?)??"
    r"(?:(?P<verb>(?: (?:is|was|will be|should be|ist|es|est|é)|['\u2019]s"
    r"|(?:,| |\.)+it(?: is|['\u2019]?s))"
    r"(?: (?:now|still|just|currently|actually|literally|simply|(?:set|changed|reset) to))*(?=[\s:]):?| ?是)"
    r"|[ \t]{0,20}(?P<sign>=>|->|:=|[:=\uff1a\u2192]| [-\u2013\u2014] )"
    r"| (?P<to>to)(?= ))",
    re.IGNORECASE,
)
# A looser link, for a value that is plainly no word: ", the new one is", or the border of a cell or a tag.
# A noun after the name would make it something else, as in "the password hash is".
_LOOSE_LINK = re.compile(
    r" ?[|>,](?= ?[^\s|<]{8})|(?:,| (?:that|which|you|he|she|they|i|we)\b)[^\n.;?!]{0,60}? (?:is|was):?(?= )",
    re.IGNORECASE,
)
_VALUE = re.compile(
    r"(?:\*\*)?\s{0,20}(?:```\s{0,4})?(?:(?:\*\*|[\"'`\u201c\u2018])(?P<quoted>[^\n]{1,200}?)"
    r"(?:\*\*|[\"'`\u201d\u2019])(?![^\W_])|(?P<bare>[^\s\"'`\u3002\uff0c]{1,2000}+))"
)
# Small letters, and a digit among or after them.
_UNMISTAKABLE = re.compile(
    r" ?(?=\S{0,200}[a-z]\S{0,200}\d|\d{1,200}[a-z])([\w!@#$%^&*+=-]{8,200}+)(?![.:/(]\w)"
)
_BEFORE_ITS_NAME = re.compile(
    r"(?<!\S)([^\s\"'`]{6,100}+) (?:is|as) (?:my|the|our|your)(?: [\w-]{1,20}){0,2} pass(?:word|phrase)"
    r"(?! [a-z]*(?<!for)(?<!and)(?<!now)(?<!btw)\b)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    rf"[<{{\[(]|[$%](?:[{{(]|[A-Za-z_]+%?$)|[*xX.\u2022\u2026{BLANK}_-]+$|\w+://|[~.]?/[\w.]+/"
    r"|(?i:\D*(?:pass(?:w|phrase)|secret|token|api.?key)\D*$|your[^a-z]\D*$)"
)
# A call, an index or an attribute, as in `password = request.form["password"]`.
_EXPRESSION = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_]+)*(?:[(\[<]|(?:\??\.|->)[A-Za-z_]+$)")
_SELF_EVIDENT = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        # Kingfisher passes these over when they come without their other half, or are cut short.
        r"\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:sk-|gmk_|gh[pousr]_|xox[abp]-)(?=[\w-]{0,200}\d)[\w-]{20,})",
        r"(-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY[ A-Z]{0,10}-----"
        r"(?:\s*+(?:[A-Za-z0-9+/=]{16,}+|[\w-]{1,20}: [^\n]*+))*+"
        r"(?:[\sA-Za-z0-9+/=]{0,30}-----END[ A-Z0-9]+-----)?)",
        r"(?i:authorization)[\"']?: ?[\"']?Basic ([A-Za-z0-9+/]{8,}=*)",
    )
]
_IN_A_LOGIN = [
    re.compile(r"://[^\s:/@]{0,100}:([^\s/]{1,200})@[\w\[]"),
    re.compile(r"\bcurl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,100}:([^\s\"']{1,200})"),
    re.compile(r"\b(?:mysql\w{0,5} [^\n]{0,200}?(?<= )-p|sshpass -p ?)[\"']?([^\s\"']{1,200})"),
]
# As cards are printed: in one run, in fours, or as American Express and Diners group them.
_LONG_NUMBER = re.compile(
    r"(?<!(?a:[\w/-]))(?<!\d\.)"
    r"(?=(\d{13,19}|\d{4}(?:[\s.-]\d{4}){3}|\d{4}[\s-]\d{6}[\s-]\d{4,5})(?!(?a:[\w-])|\.\d))"
)
_ISSUED = re.compile(r"3[47]\d{13}|3[0689]\d{12}|(?:2[2-7]|35|4\d|5\d|6\d)\d{14}|(?:4\d|62)\d{17}")
_IBAN_SO_FAR = re.compile(r"\b[A-Z]{2}\d\d(?: \w{4})* $")


def holds_secret(text: str, label: str = "") -> bool:
    """`label` says what the text is, such as a predicate or a metadata key: "password" gives it away."""
    return any(secret_spans(text, label))


def secret_spans(text: str, label: str = "") -> Iterator[Span]:
    """They may overlap. A secret that is blank already is not one."""
    # In a tool call's JSON, a key may follow the two characters of an escape with no space between.
    plain = _ESCAPE.sub(lambda escape: ' "' if escape[0] == '\\"' else " \n", text)
    lead = f'{label[-100:].replace("_", " ").removesuffix(" is")}: "' if label else ""
    whole = f'{lead}{plain}"' if label else plain
    for find in (_of_known_form, _in_logins, _named, _card_numbers):
        for start, end in find(whole):
            start, end = max(0, start - len(lead)), min(len(text), end - len(lead))
            if start < end and text[start:end].strip(BLANK):
                yield start, end


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(confidence="low"))


def _of_known_form(text: str) -> Iterator[Span]:
    for form in {text, _PUNCTUATION.sub(" ", text)}:
        # One byte for each character makes the scanner's offsets those of the text.
        for finding in _scanner().scan(form.encode("ascii", "replace")):
            # The invisible ones are what a secret goes with, such as a host or a user's name.
            start, end = finding.location["start_offset"], finding.location["end_offset"]
            if finding.visible and text[start:end].lower() not in ("password", "pass"):
                yield start, end
    yield from (match.span(1) for pattern in _SELF_EVIDENT for match in pattern.finditer(text))


def _in_logins(text: str) -> Iterator[Span]:
    matches = (match for pattern in _IN_A_LOGIN for match in pattern.finditer(text))
    return (match.span(1) for match in matches if not _PLACEHOLDER.match(match[1]))


def _named(text: str) -> Iterator[Span]:
    """The values that the text itself calls a password, a token or a key."""
    for name in _NAME.finditer(text):
        link = _LINK.match(text, name.end())
        if link or text.startswith(" ", name.end()):
            yield from _value_after(name, link)
        if not link and (link := _LOOSE_LINK.match(text, name.end())):
            yield from _unmistakable_value(name, link)
    yield from (match.span(1) for match in _BEFORE_ITS_NAME.finditer(text) if _is_no_word(match[1]))


def _value_after(name: re.Match[str], link: re.Match[str] | None) -> Iterator[Span]:
    text, kind = name.string, name.lastgroup
    if not (found := _VALUE.match(text, (link or name).end())):
        return
    quoted = bool(found["quoted"])
    # In an address or a connection string, the next field follows with no space.
    value = found["quoted"] or re.split(r"[&;][\w ]{2,30}=", found["bare"])[0].rstrip(".,;:?)]}*")
    start = found.start("quoted" if quoted else "bare")
    end = start + len(value)
    # The start of a value is enough to judge it by, and bounds the work on a text that is all names.
    value = value.strip("`")[:80]
    if not value or _PLACEHOLDER.match(value) or (not quoted and _EXPRESSION.match(value)):
        return
    joined_by = link and link.lastgroup
    if kind in ("token", "key"):
        is_secret = _is_token(value, surely_named=kind == "token", joined=bool(link))
    elif kind == "code":
        nearby = _words(text[max(0, name.start() - 30) : start])
        is_secret = bool(re.fullmatch(r"\d{3,8}", value)) and _WORDS["entrances"].isdisjoint(nearby)
        # "Pin 100" is a place on a circuit board.
        is_secret &= len(value) > 3 or name[0].lower().startswith("cv")
    elif kind == "short":
        is_secret = joined_by == "sign" and _is_no_word(value)
    elif quoted:
        is_secret = not _describes(value) and (bool(link) or " " not in value)
    elif _is_no_word(value):
        is_secret = bool(link) or (len(value) > 5 and not value.isdigit())
    else:
        if link:
            yield from _plain_words(name, link, start)
        return
    if is_secret:
        yield start, end


def _unmistakable_value(name: re.Match[str], link: re.Match[str]) -> Iterator[Span]:
    least = {"password": 8, "phrase": 8, "token": 20}.get(name.lastgroup or "")
    found = _UNMISTAKABLE.match(name.string, link.end())
    if least and found and len(found[1]) >= least and not _PLACEHOLDER.match(found[1]):
        yield found.span(1)


def _plain_words(name: re.Match[str], link: re.Match[str], start: int) -> Iterator[Span]:
    """Tells "the password is sunflower" from "the password is too short"."""
    text = name.string
    # The clause ends at a mark, or where the next field of a form begins.
    clause = re.match(r"(?:(?! \w+:)[\w' -])*", text[start : start + 200])
    words: list[re.Match[str]] = []
    for word in re.finditer(r"\S+", clause[0] if clause else ""):
        if word[0].lower() in _WORDS["onward"] or word[0] == "-":
            break
        words.append(word)
    if not words or len(words[0][0]) < 3:
        return
    end = start + words[-1].end()
    assigned = link["sign"] == "=" and (" " in link[0] or text[end : end + 1] in (",", ")", ":"))
    if assigned or re.match(r":| ?[+|-]?=", text[end : end + 3]):
        return  # It is a variable in source code.
    if link["to"] and not re.search(r"(?i)\b(?:chang|set|reset|updat)", text[max(0, start - 60) : start]):
        return
    first = words[0][0]
    if len(words) > 2 and (name["phrase"] or len(words) > 3) and not any(_is_grammar(w[0]) for w in words):
        yield start, end
    elif not _describes(first) and (
        len(words) == 1 or link["sign"] == "=" or (link["verb"] and first.istitle())
    ):
        yield start, start + len(first)


def _is_no_word(value: str) -> bool:
    """It has a digit, a symbol, or a capital inside it. "8-16" and "12+" are lengths, and no passwords."""
    unusual = re.search(r"[\d@#$%&*^+=~]|!.|[a-z][A-Z]", value)
    return len(value) > 3 and bool(unusual) and not re.fullmatch(r"\d{1,3}(?:[-+]\w*)+", value)


def _is_token(value: str, *, surely_named: bool, joined: bool) -> bool:
    """A bare "key" in one letter case is more likely a record's id."""
    if not re.fullmatch(r"[\w/+.~:|!@#$%^&*-]+=*", value, re.ASCII):
        return False
    kinds = sum(bool(re.search(pattern, value)) for pattern in ("[a-z]", "[A-Z]", r"\d"))
    if not surely_named:
        return kinds == 3 and len(value) >= 16
    has_digit = any(map(str.isdigit, value))
    random_letters = len(re.findall("[a-z][A-Z]", value)) * 6 > len(value) >= 16
    return (has_digit and kinds > 1 and len(value) >= (8 if joined else 16)) or random_letters


def _is_grammar(word: str) -> bool:
    return word.lower().partition("'")[0] in listed("function")


def _describes(word: str) -> bool:
    inflected = word.islower() and re.search(r"\w{3}(?:ed|ly|able|ous)$|\w{4}ing$", word) is not None
    return inflected or _is_grammar(word) or word.lower() in _WORDS["descriptive"] | _WORDS["types"]


def _card_numbers(text: str) -> Iterator[Span]:
    """The nearest word before a number that says what it is decides, and otherwise its own digits do."""
    for match in _LONG_NUMBER.finditer(text):
        before, digits = text[max(0, match.start() - 40) : match.start()], re.sub(r"\D", "", match[1])
        # In "library card", the first word says what the card is.
        named = [word for word in _words(before) if word in _WORDS["numbered"] | _WORDS["cards"]]
        if _IBAN_SO_FAR.search(before) or (named and named[-1] in _WORDS["numbered"]):
            continue
        has_form = _ISSUED.fullmatch(digits) and _passes_luhn(digits)
        if has_form or (named and len(digits) in (15, 16) and _WORDS["numbered"].isdisjoint(named)):
            yield match.span(1)


def _words(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]


def _passes_luhn(number: str) -> bool:
    digits = [int(each) for each in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
