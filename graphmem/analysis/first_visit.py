"""For a first visit to Neo4j Browser: a link with a query waiting, and where there is something to see."""

from urllib.parse import quote, urlencode

from graphmem.analysis.library import cypher_string
from graphmem.core.vocabulary import NOTED
from graphmem.memory import Memory

_DRAWN = 100
_PAGE = 100


def browser_link(browser_url: str, namespace: str) -> str:
    """The query draws the strongest current facts, and notes last. A procedure keeps the link short."""
    query = (
        f"CALL graphmem.facts({cypher_string(namespace)}) YIELD fact, strength\n"
        f"RETURN startNode(fact), fact, endNode(fact) "
        f"ORDER BY fact.predicate = '{NOTED}', strength DESC LIMIT {_DRAWN}"
    )
    return f"{browser_url}?{urlencode({'cmd': 'edit', 'arg': query}, quote_via=quote)}"


def is_empty(memory: Memory) -> bool:
    return not (
        memory.facts(include_history=True, include_archived=True, limit=1)
        or memory.episodes(include_archived=True, limit=1)
    )


def filled_namespaces(memory: Memory, limit: int) -> list[str]:
    """The first namespaces of its database that hold a memory."""
    found: list[str] = []
    after = None
    while names := memory.namespaces(limit=_PAGE, after=after):
        after = names[-1]
        for name in names:
            if not is_empty(memory.for_namespace(name)):
                found.append(name)
            if len(found) == limit:
                return found
    return found
