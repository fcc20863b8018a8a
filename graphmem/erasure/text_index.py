"""The Lucene query that finds every record which may have a clue, however it is spelled.

The index cuts a text at white space and changes nothing, and the query is made of regular expressions over
those tokens. A clue's word has no white space, so a text that has it has a token that spells it out letter by
letter, unless a token is odd. Every record with an odd token is found too, and left to the client.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import chain, groupby
from string import punctuation

from graphmem.text.folding import ESCAPE_STARTS, fold
from graphmem.text.names import Clue

# Latin and Cyrillic, dashes and quotes, symbols and emoji. Any other character is odd: with more of them, the
# query would take longer to compile than to run.
_USUAL = (
    range(0x180),
    range(0x400, 0x460),
    range(0x2010, 0x2023),
    range(0x2600, 0x27C0),
    range(0x1F300, 0x1FB00),
)
# The index also cuts a token after 255 UTF-16 units, which are 128 characters or more, perhaps inside a word.
_LONG_TOKEN = ".{128}.*"
# A longer word is as rare as its start, and slower to compile.
_LETTERS = 8


def lucene_query(space: str, fields: Collection[str], clues: Collection[Clue]) -> str:
    def having(*patterns: str) -> str:
        return f"({' '.join(f'{field}:/{pattern}/' for field in fields for pattern in patterns)})"

    # A word that cannot be spelled with the usual characters is only in odd tokens.
    spelled = [list(map(_spellings, clue)) for clue in clues if set("".join(clue)) <= _folded_from().keys()]
    single = "|".join([*(words[0] for words in spelled if len(words) == 1), _odd()])
    several = (" ".join(f"+{having(f'.*{word}.*')}" for word in words) for words in spelled if len(words) > 1)
    either = " ".join([having(f".*({single}).*", _LONG_TOKEN), *(f"({each})" for each in several)])
    return f"+space:{space} +({either})"


def _spellings(word: str) -> str:
    return "".join(f"[{_ranges(_folded_from()[letter])}]" for letter in word[:_LETTERS])


@cache
def _odd() -> str:
    """A character that is not usual, or what may be an escape."""
    usual = sorted(chain(*_folded_from().values()))
    return f"[^{_ranges(usual)}]|[{_ranges(map(ord, ESCAPE_STARTS))}]."


@cache
def _folded_from() -> dict[str, list[int]]:
    """For each character, the usual ones that fold to it. One that folds to several, or to none, is odd."""
    codes = defaultdict(list)
    for code in chain(*_USUAL):
        if len(folded := fold(chr(code))) == 1:
            codes[folded].append(code)
    return dict(codes)


def _ranges(codes: Iterable[int]) -> str:
    """The inside of a character class. A range is not escaped: Lucene would take it for characters."""
    neighbours = groupby(enumerate(codes), lambda each: each[1] - each[0])
    runs = ([chr(code) for _, code in run] for _, run in neighbours)
    return "".join(f"{run[0]}-{run[-1]}" if run[2:] else "".join(map(_escaped, run)) for run in runs)


def _escaped(character: str) -> str:
    return f"\\{character}" if character in punctuation else character
