"""Every address under /ui, and the right that it takes."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial

from starlette.responses import Response

from graphmem.server.rights import RIGHTS, Right
from graphmem.server.ui import entering, erasing, looking, mending, moving
from graphmem.server.ui.rendering import ASSETS
from graphmem.server.ui.visit import Visit


@dataclass(frozen=True)
class Route:
    """A plain function runs in a thread. With no `right`, a stranger may use it."""

    answer: Callable[[Visit], Response] | Callable[[Visit], Awaitable[Response]]
    right: Right | None
    in_namespace: bool = True


ROUTES: Mapping[tuple[str, str], Route] = {
    **{("GET", name): Route(partial(entering.asset, name), None, False) for name in ASSETS},
    ("GET", "enter"): Route(entering.enter, None, False),
    ("POST", "login"): Route(entering.log_in, None, False),
    ("POST", "logout"): Route(entering.log_out, Right.READ, False),
    ("GET", ""): Route(entering.namespaces, Right.READ, False),
    ("GET", "profile"): Route(looking.profile, RIGHTS["profile"]),
    ("GET", "search"): Route(looking.search, RIGHTS["search"]),
    ("GET", "entity"): Route(looking.entity, RIGHTS["about"]),
    ("GET", "memory"): Route(looking.memory, RIGHTS["why"]),
    ("GET", "doubts"): Route(looking.doubts, RIGHTS["doubts"]),
    ("GET", "fading"): Route(looking.fading, RIGHTS["weakest"]),
    ("GET", "everything"): Route(looking.everything, RIGHTS["facts"]),
    ("GET", "add"): Route(mending.adding, RIGHTS["add"]),
    ("POST", "add"): Route(mending.add, RIGHTS["add"]),
    ("POST", "add_fact"): Route(mending.add_fact, RIGHTS["add_fact"]),
    ("POST", "correct"): Route(mending.correct, RIGHTS["correct"]),
    ("POST", "end"): Route(mending.end, RIGHTS["end_fact"]),
    ("POST", "retract"): Route(mending.retract, RIGHTS["weaken"]),
    ("POST", "hold"): Route(mending.hold, RIGHTS["hold"]),
    ("POST", "release"): Route(mending.release, RIGHTS["release"]),
    ("POST", "merge"): Route(mending.merge, RIGHTS["merge_entities"]),
    ("POST", "tick"): Route(mending.tick, RIGHTS["decay_tick"]),
    **{("POST", c): Route(partial(mending.mark, c), RIGHTS[c]) for c in mending.MARKS},
    **{("POST", c): Route(partial(mending.answer, c), RIGHTS[c]) for c in ("accept", "reject")},
    ("GET", "erase"): Route(erasing.preview, RIGHTS["forget"]),
    ("POST", "erase"): Route(erasing.erase, RIGHTS["forget"]),
    ("GET", "transfer"): Route(moving.transfer, RIGHTS["export_file"]),
    ("POST", "export_file"): Route(moving.export_file, RIGHTS["export_file"]),
    ("POST", "import_file"): Route(moving.import_file, RIGHTS["import_file"]),
}
