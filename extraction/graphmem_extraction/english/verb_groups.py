"""Finds each finite verb with its auxiliaries and the verbs that it governs: "has stopped playing"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.tokens import Word


@dataclass(slots=True, eq=False)
class VerbGroup:
    start: int
    end: int
    main: Word
    past: bool = False
    perfect: bool = False
    progressive: bool = False
    passive: bool = False
    imperative: bool = False
    singular: bool = False
    modal: str | None = None
    # The verbs before the main one: "used to", "stop", "think about".
    governors: list[str] = field(default_factory=list)
    adverbs: set[str] = field(default_factory=set)

    @property
    def lemma(self) -> str:
        if self.main.norm == "got" and self.perfect:
            return "have"
        return self.main.verb or self.main.norm

    def under(self, name: str) -> bool:
        return not words(name).isdisjoint(self.governors)


def verb_groups(sentence: Sequence[Word]) -> Iterator[VerbGroup]:
    _recover_verbs(sentence)
    index = 0
    while index < len(sentence):
        if _is_finite(sentence, index) or _is_command(sentence, index):
            group = _read_group(sentence, index)
            yield group
            index = group.end
        else:
            index += 1


def _before(sentence: Sequence[Word], index: int) -> Word | None:
    return next((word for word in reversed(sentence[:index]) if not word.adverb), None)


def _is_finite(sentence: Sequence[Word], index: int) -> bool:
    word = sentence[index]
    if not word.tag.startswith(("VB", "MD")) or word.tag == "VBG":
        return False
    before = _before(sentence, index)
    if before and (
        before.norm == "to"
        or (before.tag in ("IN", "POS", "JJ") and word.dep in ("amod", "compound", "pobj", "nmod"))
    ):
        return False
    if before and before.norm in ("i", "we", "he", "she", "they"):
        return True
    if word.tag in ("VBZ", "VBP", "VBD", "MD"):
        return word.dep not in ("amod", "compound", "nmod") or word.among("grammar.auxiliaries")
    if word.dep == "conj" and before and before.among("grammar.coordinators"):
        return word.tag == "VBN" or sentence[word.head].tag in ("VBP", "VBZ", "VBD")
    has_subject = any(other.head == index and other.dep.startswith("nsubj") for other in sentence[:index])
    return (
        word.dep == "ROOT" and before is not None and (has_subject or (word.tag == "VBN" and before.nominal))
    )


def _is_command(sentence: Sequence[Word], index: int) -> bool:
    before = _before(sentence, index)
    opens = before is None or before.punctuation or before.norm in ("so", "and", "but", "please")
    return sentence[index].tag == "VB" and opens


def _recover_verbs(sentence: Sequence[Word]) -> None:
    """Retag a well-known verb that was taken for a noun or a participle: "The export API supports CSV"."""
    start = 0
    for end in [
        *(w.index for w in sentence if w.punctuation or w.norm in ("and", "but", "so")),
        len(sentence),
    ]:
        piece = sentence[start:end]
        start = end + 1
        if any(_is_finite(sentence, word.index) for word in piece):
            continue
        if piece and _resumes_subject(sentence, piece):
            piece[0].tag, piece[0].dep = "VBP" if piece[0].norm == piece[0].verb else "VBZ", "ROOT"
            continue
        for word, after in zip(piece[1:], [*piece[2:], None], strict=False):
            if tag := _finite_tag(word, _before(sentence, word.index), after):
                word.tag, word.dep = tag, "ROOT"
                break


def _finite_tag(word: Word, before: Word | None, after: Word | None) -> str | None:
    last, linked = after is None, after is not None and after.among("grammar.prepositions")
    if not word.verb or before is None or (word.norm.endswith("ing") and word.norm != word.verb):
        return None
    tag = "VBP" if word.norm == word.verb else "VBZ" if word.norm.endswith("s") else "VBD"
    if before.norm in ("i", "we", "he", "she", "they"):
        return tag
    lists = (
        ("states", "liking", "disliking", "scheduling")
        if tag != "VBD"
        else ("changing", "ending", "expiring", "states")
    )
    known = any(word.verb in words(f"verbs.{name}") for name in lists)
    known |= linked and before.tag in ("NN", "NNP") and tag == "VBZ" and word.verb in words("verbs.dealing")
    agrees = tag != "VBP" or before.tag == "NNS"
    return tag if known and agrees and before.nominal and (tag == "VBD" or not last) else None


def _read_group(sentence: Sequence[Word], start: int) -> VerbGroup:
    first = sentence[start]
    group = VerbGroup(start, start + 1, first, past=first.tag in ("VBD", "VBN"), singular=first.tag == "VBZ")
    before = _before(sentence, start)
    group.imperative = first.tag == "VB" and not _is_finite(sentence, start)
    group.imperative |= first.norm == "do" and (before is None or before.punctuation or before.norm == "so")
    while True:
        position = group.end
        while position < len(sentence) and (
            sentence[position].adverb or sentence[position].norm in ("all", "both", "myself")
        ):
            position += 1
        following = _auxiliary_step(group, sentence, position) or _governing_step(group, sentence, position)
        if following is None:
            return group
        group.adverbs |= {word.norm for word in sentence[group.end : following.index] if word.adverb}
        group.main, group.end = following, following.index + 1


def _auxiliary_step(group: VerbGroup, sentence: Sequence[Word], position: int) -> Word | None:
    """ "Has moved", "is living", "was founded", "does not eat"."""
    if position >= len(sentence) or sentence[position].role != "word":
        return None
    current, word = group.main, sentence[position]
    participle = word.tag in ("VBN", "VBD") or (
        word.norm.endswith("ed") and word.dep != "amod" and bool(word.verb)
    )
    if current.tag == "MD" or (current.verb == "do" and (word.tag.startswith("VB") or position > group.end)):
        if not word.verb or (current.verb == "do" and word.norm != word.verb):
            return None
        group.modal = current.norm if current.tag == "MD" else None
    elif (
        current.verb == "have"
        and (participle or word.norm in ("quit", "cut", "come", "set"))
        and word.dep != "amod"
    ):
        group.perfect = True
    elif (
        current.verb == "be"
        and word.norm.endswith("ing")
        and (word.tag == "VBG" or word.verb in words("verbs.states"))
        and not _names_activity(sentence, group)
    ):
        group.progressive = True
    elif current.verb in ("be", "get") and participle and word.dep != "amod":
        group.passive, group.progressive = True, False
        group.adverbs |= {"just"} if current.verb == "get" or group.perfect else set()
    else:
        return None
    return word


def _names_activity(sentence: Sequence[Word], group: VerbGroup) -> bool:
    """ "My hobby is running" is no progressive."""
    return any(
        word.norm in words("nouns.activities") for word in sentence[max(0, group.start - 3) : group.start]
    )


def _governing_step(group: VerbGroup, sentence: Sequence[Word], position: int) -> Word | None:
    """ "Used to live", "stopped playing", "thinking about moving"."""
    lemma, ahead = group.lemma, sentence[position : position + 4]
    if not ahead:
        return None
    link = ahead[0].norm if ahead[0].norm in ("to", "up", "about", "of", "on") else None
    if link is None and sentence[position - 1].norm in ("up", "back"):
        lemma = f"{lemma} {sentence[position - 1].norm}"
    word = next((w for w in ahead[bool(link) :] if not w.adverb), None)
    if word is None or not word.verb:
        return None
    gerund = word.norm.endswith("ing") and word.norm != word.verb
    if link == "to" and group.main.norm == "used" and not group.passive and word.norm == word.verb:
        name = "used to"
    elif link == "to" and not gerund:
        infinitive = (
            word.tag == "VB"
            and word.norm == word.verb
            and (lemma not in ("go", "get", "come") or word.norm not in ("work", "school", "bed"))
        )
        name = lemma if infinitive else ""
    else:
        has_object = word.index + 1 < len(sentence) and not sentence[word.index + 1].punctuation
        verbal = (
            gerund
            and word.tag == "VBG"
            and has_object
            and lemma not in ("go", "have", "use", "need", "want", "get", "learn", "manage")
        )
        name = (f"{lemma} {link}" if link and link != "to" else lemma) if verbal else ""
    lists = ("starting", "stopping", "intending", "wishing", "considering")
    if name != "used to" and not any(name in words(f"verbs.{listed}") for listed in lists):
        return None
    if name == "go" and not group.progressive:
        name = "get"
    group.governors.append(name)
    group.passive = group.progressive = False
    return word


def _resumes_subject(sentence: Sequence[Word], piece: Sequence[Word]) -> bool:
    """ "She quit and studies law now", "I trained as a vet but work in a shop", "...and love gardening"."""
    word, link = piece[0], sentence[piece[0].index - 1].norm
    if len(piece) < 2 or not word.index or link not in ("and", "but") or word.norm.endswith(("ing", "ed")):
        return False
    if not any(_is_finite(sentence, index) for index in range(word.index)):
        return False
    if word.verb in words("verbs.liking") | words("verbs.disliking") and piece[1].norm != "of":
        return True
    return word.verb in words("verbs.states") and (link == "but" or piece[-1].among("grammar.replacing"))
