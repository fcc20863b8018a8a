"""Places inside places: living in Porto and living in Portugal both hold."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from graphmem_extraction.lexicon import key

WIDER = "lives_in_country"


@cache
def _gazetteer() -> tuple[Mapping[str, str], Mapping[str, set[str]]]:
    """Each country's code by its names, and the countries that have a town or region of each name."""
    countries: dict[str, str] = {}
    inner = defaultdict(set)
    for line in (files(__package__) / "places.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            code, names, towns = line.split("\t")
            countries |= dict.fromkeys(names.split("|"), code)
            for town in towns.split("|"):
                inner[town].add(code)
    return countries, inner


def lies_in(place: str, country: str) -> bool | None:
    """None for a place that is not listed."""
    countries, inner = _gazetteer()
    if key(country) not in countries or key(place) in countries:
        return False
    found = inner.get(key(place.partition(",")[0]))
    return countries[key(country)] in found if found else None
