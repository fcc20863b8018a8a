"""When two spellings are one name."""

import re
import unicodedata

_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)")
# Latin, Greek and Cyrillic accents only: in other scripts a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")


def name_key(name: str) -> str:
    """Fold case, accents, spacing and a leading article. Numbers and symbols stay: C is not C++."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold())).replace("\u2019", "'")
    return _ARTICLE.sub("", " ".join(folded.split()))
