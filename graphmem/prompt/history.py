"""What came of each quote: its later history along the graph, and the turn that a fragment answers."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from graphmem.core.results import Episode, Fact
from graphmem.core.vocabulary import NOTED
from graphmem.inputs import OPEN
from graphmem.prompt import spans
from graphmem.prompt.quotes import Ending, Links, Quote, states_secret
from graphmem.prompt.sources import BRIEF, SHORT, Sources, content_stems
from graphmem.search.candidates import PAUSE
from graphmem.store.connection import Row
from graphmem.text.words import words

# How many links are followed from one quote. A slot's values take one, however many they are.
_DEPTH = 20
# A prompt says that something has ended only if both the fact and what ended it were read this surely.
# What follows less surely is often about something else, so it must earn its room.
_SURE = 0.9
# A turn with so few words of content leans on the one before, as does a longer one after a question.
_FRAGMENT_WORDS, _ANSWER_WORDS = 3, 6
_VALUE_CHARACTERS = 50


class History:
    """The links of the quotes that were loaded, and of all that those lead to."""

    def __init__(self, sources: Iterable[Sources]) -> None:
        self.sources = {each.namespace: each for each in sources}
        self.links: dict[Quote, Links] = {}
        # Those that are another's later history.
        self.successors: set[Quote] = set()

    def __getitem__(self, quote: Quote) -> Links:
        return self.links.get(quote) or Links()

    def load(self, quotes: Iterable[Quote]) -> None:
        new = [quote for quote in dict.fromkeys(quotes) if quote not in self.links]
        # The turn before a fragment brings its later history, but no turn before itself.
        leads: set[Quote] = set()
        for _ in range(_DEPTH):
            for name, sources in self.sources.items():
                if own := [quote for quote in new if quote.address[0] == name]:
                    self.links |= _Round(sources, own).links()
            later = [each for quote in new for each in self.links[quote].later]
            self.successors.update(later, *(self.links[quote].perhaps for quote in new))
            leads = {lead for quote in new if quote not in leads and (lead := self.links[quote].answers)}
            new = [quote for quote in dict.fromkeys([*later, *leads]) if quote not in self.links]

    def after(self, quote: Quote) -> list[Quote]:
        """All that it leads to, oldest first."""
        found = dict.fromkeys([quote])
        waiting = [quote]
        while waiting:
            new = [each for each in self[waiting.pop()].later if each not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return sorted((each for each in found if each != quote), key=lambda each: each.order)


class _Round:
    """One step along the graph from some quotes of one namespace."""

    def __init__(self, sources: Sources, quotes: Sequence[Quote]) -> None:
        self._sources, selection = sources, sources.selection
        sources.read(facts=(quote.memory.id for quote in quotes if isinstance(quote.memory, Fact)))
        asked = {
            "quotes": [self._asked(quote) for quote in quotes],
            "as_of": (selection.as_of or OPEN).isoformat(),
            "known_at": (selection.known_at or OPEN).isoformat(),
        }
        rows = sources.view.run("prompt/statements", asked=asked)[0]["quotes"]
        self._rows = {
            quote: row | {"statements": [each for each in row["statements"] if _concerns(each, quote)]}
            for quote, row in zip(quotes, rows, strict=True)
        }

    def links(self) -> dict[Quote, Links]:
        sources, rows = self._sources, self._rows
        statements = [each for row in rows.values() for each in row["statements"]]
        facts = [id for each in statements for id in _later_facts(each)]
        episodes = [claim["episode"] for each in statements for claim in each["later"] if claim["episode"]]
        episodes += [row["before"] for quote, row in rows.items() if row["before"] and _may_lean(quote, row)]
        episodes += [id for quote in rows if (id := getattr(quote.memory, "replaced_by", None))]
        sources.read(facts, episodes)
        found = [sources.facts[id] for id in dict.fromkeys(facts) if id in sources.facts]
        stated = dict(zip((fact.id for fact in found), sources.quotes(found, SHORT), strict=True))
        return {quote: self._links(quote, row, stated) for quote, row in rows.items()}

    def _asked(self, quote: Quote) -> Row:
        id = quote.memory.id
        if isinstance(quote.memory, Fact):
            return {"fact": id, "pair": self._sources.pairs.get(id, "")}
        return {"episode": id, "start": quote.span[0], "end": quote.span[1]}

    def _links(self, quote: Quote, row: Row, stated: dict[str, Quote]) -> Links:
        memory, statements = quote.memory, row["statements"]
        later = [stated[id] for each in statements for id in _later_facts(each) if id in stated]
        later += self._later_words(claim for each in statements for claim in _last_words(each))
        links = Links(later=[each for each in dict.fromkeys(later) if each != quote])
        every = dict.fromkeys(self._later_words(claim for each in statements for claim in each["later"]))
        links.perhaps = [each for each in every if each != quote and each not in later]
        if quote.by_a_person:
            links.facts = [each["fact"] for each in statements]
            links.secret = any(
                each["object"] in quote.text
                and states_secret(each["text"], each["predicate"], each["object"])
                for each in statements
            )
            links.over = bool(statements) and all(map(_ended, statements))
        if isinstance(memory, Episode):
            links.endings = self._endings(quote, statements) if quote.by_a_person else []
            links.answers = self._answered(quote, memory, row)
            self._note_withdrawal(quote, memory, links)
        return links

    def _later_words(self, claims: Iterable[Row]) -> list[Quote]:
        """Of the claims that give no fact of their own."""
        sources, found = self._sources, []
        for claim in claims:
            episode = sources.episodes.get(claim["episode"])
            if episode and claim["kind"] != "assert":
                start, end = claim["quote"] or (0, len(episode.text))
                span = spans.around(episode.text, (start, min(end, start + 2 * BRIEF)), SHORT)
                found.append(Quote.of(sources.namespace, episode, span))
        return found

    def _endings(self, quote: Quote, statements: Sequence[Row]) -> list[Ending]:
        ended = [each for each in statements if _surely_ended(each, quote.memory.id)]
        said = [quote.memory.text[slice(*each["quote"] or (0, 0))] + " " + each["text"] for each in ended]
        whole = len(ended) == len(statements) and content_stems(quote.text) <= content_stems(" ".join(said))
        # A triple appears only where a caller stated it.
        name = "text" if quote.memory.id in self._sources.told else "object"
        return [_ending(each, None if whole and len(ended) == 1 else each[name]) for each in ended]

    def _answered(self, quote: Quote, episode: Episode, row: Row) -> Quote | None:
        before = self._sources.episodes.get(row["before"]) if _may_lean(quote, row) else None
        if not before or before.speaker == episode.speaker or abs(episode.at - before.at) > PAUSE:
            return None
        own, asked = content_stems(episode.text), before.text[-BRIEF:]
        # "Fine, we'll take B" takes up a word of the options, and "the second one" has next to none.
        short = len(own) <= _FRAGMENT_WORDS - own.isdisjoint(content_stems(before.text))
        plain = any(each["predicate"] != NOTED for each in row["statements"])
        if not (_resolved_through(row) or asked.rstrip().endswith("?") or (short and not plain)):
            return None
        # A question, or the options, stand at the end of a turn.
        end = len(before.text)
        return Quote.of(self._sources.namespace, before, spans.around(before.text, (end - BRIEF, end), BRIEF))

    def _note_withdrawal(self, quote: Quote, episode: Episode, links: Links) -> None:
        sources, selection, at = self._sources, self._sources.selection, episode.withdrawn_at
        if at is None or at > min(selection.as_of or OPEN, selection.known_at or OPEN):
            return
        links.endings, links.over = [Ending("edited" if episode.replaced_by else "withdrawn", at)], True
        if current := sources.episodes.get(episode.replaced_by or ""):
            span = spans.matching(current.text, words(quote.text[:BRIEF]), BRIEF)
            links.later.append(Quote.of(sources.namespace, current, span))


def _concerns(statement: Row, quote: Quote) -> bool:
    """An assistant's turn goes out of date with a value only if it repeats that value."""
    return quote.by_a_person or not content_stems(statement["object"]).isdisjoint(content_stems(quote.text))


def _later_facts(statement: Row) -> list[str]:
    """Those that took over. In a lane, the latest few stand for all."""
    next = [each for each in statement["later"] if each["kind"] == "assert" and each["fact"]]
    newer: list[str] = statement["newer"]
    return [*(each["fact"] for each in next if not (each["in_lane"] and newer)), *newer]


def _last_words(statement: Row) -> list[Row]:
    """The claims that ended it, and the latest that surely followed it, which the store gives first."""
    claims = statement["later"]
    follows = [each for each in claims if each["kind"] == "follow" and each["confidence"] >= _SURE]
    return [each for each in claims if each["kind"] != "follow"] + follows[:1]


def _ended(statement: Row) -> bool:
    return statement["retracted"] or any(claim["kind"] != "follow" for claim in statement["later"])


def _surely_ended(statement: Row, episode: str) -> bool:
    """What a message ends itself, as in "I moved from Porto to Graz", needs no remark."""
    claims = [each for each in statement["later"] if each["kind"] != "follow"]
    if not claims:
        return bool(statement["retracted"])
    return any(
        claim["episode"] != episode
        and (claim["episode"] is None or min(claim["confidence"], statement["evidence"]) >= _SURE)
        for claim in claims
    )


def _ending(statement: Row, what: str | None) -> Ending:
    if what and len(what) > _VALUE_CHARACTERS:
        what = f"{what[:_VALUE_CHARACTERS]}..."
    if statement["retracted"]:
        return Ending("retracted", None, what)
    at = datetime.fromisoformat(statement["valid_to"])
    return Ending("closed" if statement["category"] == "task" else "until", at, what)


def _resolved_through(row: Row) -> bool:
    return any(row["before"] in each["resolved_through"] for each in row["statements"])


def _may_lean(quote: Quote, row: Row) -> bool:
    text = quote.memory.text
    short = len(text) <= BRIEF and len(content_stems(text)) <= _ANSWER_WORDS and not text.endswith("?")
    return quote.by_a_person and (short or _resolved_through(row))
