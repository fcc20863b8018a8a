"""The runs of sentences that the network reads together, and what it is shown of each."""

from collections.abc import Iterator, Sequence

from graphmem.core.protocol import Message
from graphmem_extraction.networks.pieces import prompting
from graphmem_extraction.reading.choices import chosen
from graphmem_extraction.reading.grammar import ParsedSentence
from graphmem_extraction.reading.tagger import Stretch

# About as much as the network takes at once.
_CHARACTERS = 380


class Run:
    """`previous` is the turn that it answers: the one before, if that is another speaker's."""

    def __init__(self, sentences: Sequence[ParsedSentence], text: str, previous: Message | None) -> None:
        self.sentences, self.previous = sentences, previous
        self.span = start, end = sentences[0].span[0], sentences[-1].span[1]
        said = text[start:end]
        self.before = prompting(previous.text, said) if previous else ""
        choice = chosen(self.before, said)
        self.stretch = Stretch(choice[1], choice[0], None) if choice else Stretch(said, self.before, start)
        # Only an answer that picks or agrees takes its value from the question.
        self.borrows = bool(choice) or ("?" in self.before and sentences[0].words[0].among("grammar.assent"))


def runs(sentences: Sequence[ParsedSentence], text: str, previous: Message | None) -> Iterator[Run]:
    """The network sees no line breaks, so an unstopped line ends a run."""
    run = [sentences[0]]
    for sentence in sentences[1:]:
        between = text[run[-1].span[1] : sentence.span[0]]
        apart = any(map(str.isalnum, between)) or ("\n" in between and not run[-1].words[-1].punctuation)
        if apart or sentence.span[1] - run[0].span[0] > _CHARACTERS:
            yield Run(run, text, previous)
            run, previous = [], None
        run.append(sentence)
    yield Run(run, text, previous)
