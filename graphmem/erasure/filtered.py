"""What an erasure by filter asks for."""

from collections.abc import Mapping
from typing import Any

from graphmem.erasure import targets
from graphmem.erasure.targets import Target
from graphmem.errors import InvalidInputError
from graphmem.ledger.log import scan_claims
from graphmem.search import filtering
from graphmem.search.filters import Filter
from graphmem.store import memories
from graphmem.store.views import Write


def erasure_filter(where: Mapping[str, Any] | None) -> Filter:
    filter = Filter.of(where)
    if where is not None and not filter:
        raise InvalidInputError("where is empty. To erase the whole namespace, leave it out.")
    return filter


def filtered_target(write: Write, filter: Filter) -> Target:
    """With no operator a value must be equal as a whole, since what is erased cannot come back."""
    filtering.require_understood([write], filter)
    if not filter.has_operators:
        return targets.tagged_target(write, filter.literal)
    stored = (episode for page in memories.all_episodes(write) for episode in page)
    # An insight has no metadata of its sources. It goes when one of them does.
    episodes = [each for each in stored if not each.sources and filtering.episode_passes(filter, each)]
    # Aliases, and ends or retractions that a call made, carry no metadata, so NOT would match them all.
    stated = [
        each for each in scan_claims(write) if not each.episode and (each.kind == "assert" or each.part_of)
    ]
    return Target(episodes, [each for each in stated if filtering.claim_passes(filter, each)])
