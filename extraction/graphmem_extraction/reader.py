"""The default reader: the network marks statements, and code gives them their names and dates."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from graphmem.core.protocol import MACHINE_ROLES, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem.text.dates import time_spans
from graphmem_extraction import decoding, framing, network, timing
from graphmem_extraction.clauses import rounded_off, stands_alone
from graphmem_extraction.decoding import Run
from graphmem_extraction.lexicon import FIRST_PERSON, key, listed, telling_stems, telling_words
from graphmem_extraction.referents import names
from graphmem_extraction.stages import SURE, Reading, Statement
from graphmem_extraction.triples import Setting, triples

# A pronoun reaches this many messages back.
_REACH = 3
_AT_ONCE = 64
# A statement is kept from this confidence up. It is low, since an idle note is still true.
_WORTH_KEEPING = 0.3
# The importance of a statement at each of the network's grades: a detail, what is useful, and what is vital.
_GRADES, _IMPORTANCE = (1.0, 2.0, 2.6), (0.45, 0.75, 0.95)
# English prose hardly ever gets more than this probability of being foreign, and a short foreign text may.
_FOREIGN = 0.005
# Code and other languages cannot be judged.
_UNREAD = 0.5
# A statement with this many telling words beside its triples is a note as well.
_LEFT_OVER = 3
_MENTIONS, _LONGEST_NAME = 1000, 200


class TrainedReader:
    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> list[Reading]:
        windows = list(_windows(messages, recent, vocabulary))
        read = _runs([window for each in windows for window in each])
        return [
            _reading(message, [(setting, text, next(read)) for setting, text in own])
            for message, own in zip(messages, windows, strict=True)
        ]


def _windows(
    messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
) -> Iterator[list[tuple[Setting, str]]]:
    sessions: defaultdict[str | None, deque[Message]] = defaultdict(lambda: deque(maxlen=_REACH))
    for message in recent:
        sessions[message.session].append(message)
    for message in messages:
        spoken = [each for each in sessions[message.session] if each.role not in ("system", "tool")]
        before = spoken[-1] if spoken and spoken[-1].speaker != message.speaker else None
        people = [each for each in spoken if each.role not in MACHINE_ROLES]
        found = []
        for voice in framing.windows(message):
            we = voice.speaker if {voice.speaker, *(each.speaker for each in people)} == {"user"} else "we"
            setting = Setting(message, voice.speaker, voice.start, before, people, we, vocabulary)
            found.append((setting, message.text[voice.start : voice.end]))
            before = None
        yield found
        sessions[message.session].append(message)


def _runs(windows: Sequence[tuple[Setting, str]]) -> Iterator[list[Run] | None]:
    """None for a window in another language."""
    for start in range(0, len(windows), _AT_ONCE):
        some = windows[start : start + _AT_ONCE]
        pieces = [
            network.message_pieces(text, each.before.text if each.before else "") for each, text in some
        ]
        read = network.NETWORK.run(pieces, network.READING)
        for (_, text), each, outputs in zip(some, pieces, read, strict=True):
            yield (
                None if outputs["foreign"][0] > _FOREIGN else rounded_off(decoding.runs(each, outputs), text)
            )


def _reading(message: Message, windows: Sequence[tuple[Setting, str, list[Run] | None]]) -> Reading:
    statements = [_statement(run, setting) for setting, _, runs in windows for run in runs or ()]
    prose = "\n".join(text for _, text, runs in windows if runs is not None)
    if message.role in MACHINE_ROLES:
        prose = message.text
    unread = 2 * len(prose) < len(message.text.strip())
    named = [
        prose[start:end] for start, end in islice(names(prose), _MENTIONS) if end - start <= _LONGEST_NAME
    ]
    importance = max(_importance(statements, prose[:2000], len(named)), _UNREAD * unread)
    kept = [each for each in statements if each.confidence >= _WORTH_KEEPING and not _is_scrap(each, message)]
    kept = list(_without_rivals(kept, windows[0][0].vocabulary)) if kept else []
    return Reading(kept, tuple(dict.fromkeys(named)), round(importance, 3), unread)


def _is_scrap(statement: Statement, message: Message) -> bool:
    """A stray word out of a longer message, unless it is like "my wife", is a note that nobody can use."""
    said = message.text[slice(*statement.span)]
    news = statement.changes >= 0.5 and (" " in said or stands_alone(message.text, statement.span))
    partial = 2 * len(said) < len(message.text) and not news
    return (
        partial
        and len(telling_words(said)) < (1 if FIRST_PERSON.search(said) else 2)
        and not any(each.is_sure for each in statement.triples)
    )


def _without_rivals(statements: Sequence[Statement], vocabulary: Vocabulary) -> Iterator[Statement]:
    """A second value for a one-value slot would end the first on a guess, so it is left to a note."""
    values: dict[object, str] = {}
    for statement in statements:
        kept = []
        for triple in statement.triples:
            slot = key(triple.subject), triple.predicate, triple.scope, triple.timing
            alone = triple.is_sure and triple.holds and vocabulary.rule(triple.predicate).one
            if not alone or values.setdefault(slot, key(triple.value)) == key(triple.value):
                kept.append(triple)
        yield replace(
            statement, triples=kept, says_more=statement.says_more or len(kept) < len(statement.triples)
        )


def _statement(run: Run, setting: Setting) -> Statement:
    span, now = setting.placed(run.span), setting.message.at
    times = list(timing.times(setting.message.text, span, [setting.placed(each.span) for each in run.values]))
    found = list(triples(run, times, setting))
    if run.category in ("instruction", "passing"):
        # What it takes for granted may last, but it must not take a slot from what does.
        found = [each for each in found if each.holds and each.predicate in listed("presupposed")]
    sure = [each for each in found if each.is_sure]
    covered = [part for each in sure for part in (each.subject, each.predicate, each.value, each.scope or "")]
    left = telling_stems(setting.words(run.span)) - telling_stems(
        " ".join([*covered, *(each.words for each in times)])
    )
    missed = sum(each.probability >= SURE for each in run.values) > len(sure)
    return Statement(
        setting.speaker,
        span,
        found,
        confidence=round(run.probability, 3),
        changes=run.changes,
        category=run.category,
        importance=round(float(np.interp(run.importance, _GRADES, _IMPORTANCE)), 2),
        about=setting.about(run),
        before=setting.before,
        timing=timing.interval(times, now, over=True),
        expires=timing.passes(times, now) if run.category == "passing" else None,
        says_more=missed or len(left) >= _LEFT_OVER or run.category not in ("lasting", "event"),
    )


def _importance(statements: Sequence[Statement], text: str, named: int) -> float:
    """That of its weightiest statement. With none, it rises with its names, dates and length."""
    stating = re.sub(r"(?<![^.!?\n])[^.!?\n]*\?", "", text)
    details = named + len([*time_spans(stating), *re.findall(r"\d+", stating)]) + len(stating.split()) / 15
    weights = [(each.importance or 0) * min(1, each.confidence / 0.8) for each in statements]
    return max([0.6 * math.tanh(details / 5), *weights])
