"""Vector search over the memories that a selection admits."""

from dataclasses import dataclass
from typing import Literal

from graphmem.models import Explanation, Hit
from graphmem.reading.selection import Selection
from graphmem.store import memories
from graphmem.store.connection import wire_vector
from graphmem.store.records import StoredFact
from graphmem.store.space import Space, View


@dataclass(frozen=True, slots=True)
class Request:
    query: str
    top_k: int
    kind: Literal["fact", "episode"] | None
    selection: Selection
    min_confidence: float | None


def search(space: Space, request: Request) -> tuple[View, list[Hit]]:
    view = space.view()
    view.require_model()
    vector = wire_vector(space.runtime.encoder.query(request.query))
    scores = {row["id"]: row["score"] for row in view.run("search/nearest", vector=vector, limit=100)}
    found = memories.read_memories(view, scores)
    hits = []
    for id, score in scores.items():
        memory = found[id]
        kind = "fact" if isinstance(memory, StoredFact) else "episode"
        if request.kind not in (None, kind):
            continue
        if isinstance(memory, StoredFact) and not request.selection.admits(memory, view.now):
            continue
        public = memory.public(view.rules.policy, view.now)
        shown = {"id": id, "kind": kind, "text": public.text, "strength": public.strength, kind: public}
        explanation = Explanation(parts={"vector": score})
        hits.append(
            Hit.model_validate(shown | {"score": score, "outdated": False, "explanation": explanation})
        )
    return view, hits[: request.top_k]
