"""What a noun phrase is made of, apart from any context."""

from graphmem_extraction.lexicon import groups, singular, words
from graphmem_extraction.reading.values import terms
from graphmem_extraction.syntax.phrases import Phrase


def relation(phrase: Phrase) -> str | None:
    """The "sister" of "older sister", if the phrase describes somebody by their tie to another."""
    noun = groups("nouns.familiar").get(phrase.head.norm) or phrase.noun
    return noun if phrase.head.role == "word" and is_tie(noun) else None


def is_tie(noun: str) -> bool:
    return any(noun in words(f"nouns.{name}") for name in ("kin", "pets", "acquaintances", "roles"))


def unwrapped(phrase: Phrase) -> Phrase:
    """ "The city of Porto" is "Porto", and "a couple of dogs" is "dogs"."""
    if (parts := phrase.split("of")) and len((outer := parts[0].bare()).words) == 1:
        classifies = outer.head.among("nouns.classifiers") and phrase.norms[0] == "the"
        if classifies or (outer.head.among("nouns.quantities") and not outer.is_quantity):
            return unwrapped(parts[1])
    return phrase


def common_name(phrase: Phrase) -> str:
    """Without the capital that only opens the sentence."""
    first = phrase.words[0]
    opens = (
        first.role == "word" and first.index == 0 and first.text.istitle() and not first.tag.startswith("NNP")
    )
    return phrase.text[0].lower() + phrase.text[1:] if opens else phrase.text


def kinship(phrase: Phrase) -> str:
    modifiers = [
        word.norm for word in phrase.words[:-1] if word.among("adjectives.distinguishing") or word.nominal
    ]
    return " ".join([*modifiers, relation(phrase) or singular(phrase.words[-1].norm)])


def apposed(phrase: Phrase) -> tuple[Phrase, Phrase] | None:
    """The two halves of "sister Ana", "sister, Ana" and "app Driftnote", but not of "export API"."""
    inner = [word for word in phrase.words if word.norm != ","]
    if len(inner) < 2 or any(word.among("grammar.prepositions") for word in inner):
        return None
    description, name = Phrase(inner[:-1]), Phrase(inner[-1:])
    proper = name.head.role == "name" or (name.head.tag == "NNP" and not is_listed(name))
    if relation(description) or (description.noun in words("nouns.nameable") and name.head.role == "name"):
        return (description, name) if proper and not name.text.isupper() else None
    return None


def is_listed(phrase: Phrase) -> bool:
    lists = ("attributes", "frames", "occupations", "record_labels", "speaker")
    return bool(relation(phrase)) or any(phrase.noun in words(f"nouns.{name}") for name in lists)


def first_name(name: str) -> str | None:
    parts = terms(name)
    return (
        parts[0] if len(parts) == 2 and name.istitle() and "'s" not in name and parts[1].isalpha() else None
    )


def gender_of(noun: str | None) -> str | None:
    return next((gender for gender in ("female", "male") if noun in words(f"nouns.{gender}")), None)
