"""Reads a verbal idiom as the plain verb that it means: "pulled the plug on" is "abandoned"."""

from collections.abc import Sequence
from functools import cache

from graphmem_extraction.lexicon import gerund, groups, third_person
from graphmem_extraction.syntax.tokens import Word

_LONGEST = 6


def plain_verbs(sentence: Sequence[Word]) -> list[Word]:
    result: list[Word] = []
    index = 0
    while index < len(sentence):
        size, plain = _idiom(sentence[index : index + _LONGEST])
        perfect = any(word.verb == "have" for word in result[-2:])
        result += (
            _inflected(plain, sentence[index : index + size], perfect=perfect) if plain else [sentence[index]]
        )
        index += size
    return result


@cache
def _openers() -> frozenset[str]:
    return frozenset(idiom.split()[0] for idiom in groups("idioms.verbal"))


def _idiom(run: Sequence[Word]) -> tuple[int, str | None]:
    """The length and the meaning of the longest idiom that opens the run."""
    for size in range(len(run), 1, -1) if run[0].verb in _openers() else ():
        said = " ".join([run[0].verb or "", *(word.norm for word in run[1:size])])
        if plain := groups("idioms.verbal").get(said):
            return size, plain
    return 1, None


def _inflected(plain: str, idiom: Sequence[Word], *, perfect: bool) -> list[Word]:
    (verb, *rest), first = plain.split("_"), idiom[0]
    if first.past or (perfect and first.norm in ("come", "run")):
        form = f"{verb.removesuffix('e')}ed"
    elif first.norm == first.verb:
        form = verb
    else:
        form = gerund(verb) if first.norm.endswith("ing") else third_person(verb)
    start, end = first.start, idiom[-1].end
    return [Word(form, start, end, form, verb=verb), *(Word(each, start, end, each) for each in rest)]
