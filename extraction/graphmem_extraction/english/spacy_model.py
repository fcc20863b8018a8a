"""The spaCy model: its parser and its dictionary."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import spacy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

from graphmem.forks import PerProcess
from graphmem_extraction.english.lexicon import singular, words
from graphmem_extraction.english.tokens import Word

_loading = PerProcess(threading.Lock)
_parsing = PerProcess(threading.Lock)
_loaded: dict[str, "English"] = {}

# spaCy builds its tokenizer even if that is excluded, which takes a quarter of the load.
_NO_TOKENIZER = "graphmem.no_tokenizer"
registry.tokenizers.register(_NO_TOKENIZER, func=lambda: lambda nlp: None)


def load(model: str) -> "English":
    with _loading.get():
        if model not in _loaded:
            _loaded[model] = English(model)
        return _loaded[model]


class English:
    def __init__(self, model: str) -> None:
        # Entity labels are unreliable on the names that matter here, and cost a third of the time.
        # The words come ready split, and their vectors are found by hash, so the table of strings stays out.
        unused = ["ner", "senter", "attribute_ruler", "tokenizer", "strings"]
        self._nlp = spacy.load(
            model, exclude=unused, config={"nlp.tokenizer": {"@tokenizers": _NO_TOKENIZER}}
        )
        for label in chain.from_iterable(self._nlp.pipe_labels.values()):
            self._nlp.vocab.strings.add(label)
        lookups = self._nlp.remove_pipe("lemmatizer")[1].lookups  # type: ignore[attr-defined]
        # numpy multiplies matrices much faster than the library that spaCy comes with.
        ops, self._blas = NumpyOps(use_blis=False), ThreadpoolController().select(user_api="blas")
        for _, pipe in self._nlp.pipeline:
            for layer in pipe.model.walk() if hasattr(pipe, "model") else ():
                layer.ops = ops
        index = lookups.get_table("lemma_index")
        self._dictionary = {part: frozenset(index[part]) for part in ("noun", "verb", "adj", "adv")}
        self._irregular: dict[str, list[str]] = lookups.get_table("lemma_exc")["verb"]
        self.verb = lru_cache(maxsize=50_000)(self._verb)

    def parse(self, sentences: Sequence[list[Word]]) -> None:
        """Give each word its tag and its place in the dependency tree."""
        # The memory zone keeps the model's string table from growing with every new word.
        # BLAS's own threads would go on spinning after each product, on the cores that the encoders need.
        with _parsing.get(), self._nlp.memory_zone(), self._blas.limit(limits=1):
            docs = self._nlp.pipe((self._doc(sentence) for sentence in sentences), batch_size=128)
            for sentence, doc in zip(sentences, docs, strict=True):
                for word, token in zip(sentence, doc, strict=True):
                    word.index, word.tag, word.dep, word.head = token.i, token.tag_, token.dep_, token.head.i

    def _doc(self, sentence: list[Word]) -> Doc:
        shown = [(word.stand_in or word.text).encode(errors="replace").decode() for word in sentence]
        return Doc(self._nlp.vocab, words=shown, sent_starts=[index == 0 for index in range(len(shown))])

    def _verb(self, word: str) -> str | None:
        """The lemma of a word that can be a verb."""
        if word in ("am", "is", "are"):
            return "be"
        if word.startswith(("re-", "part-")) and word.endswith("ed"):
            return self._verb(word.partition("-")[2])
        if word in self._irregular and word not in words("verbs.own_lemma"):
            return self._irregular[word][0]
        endings = (("ies", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
        forms = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
        listed = (words(f"verbs.{name}") for name in ("states", "changing", "ending"))
        for known in (*listed, self._dictionary["verb"]):
            if lemma := next((form for form in (word, *forms) if form in known), None):
                return lemma
        return None

    def can_be(self, part: str, word: str) -> bool:
        return word in self._dictionary[part] or (part == "noun" and singular(word) in self._dictionary[part])

    def is_common(self, word: str) -> bool:
        return bool(self.verb(word)) or any(self.can_be(part, word) for part in ("noun", "adj", "adv"))
