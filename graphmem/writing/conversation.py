"""Where messages stand in their sessions, and which turns were said before them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from graphmem.core.identity import thread_key
from graphmem.core.properties import time
from graphmem.core.protocol import MACHINE_ROLES, Message
from graphmem.core.records import StoredEpisode
from graphmem.store import memories
from graphmem.store.space import View

RECENT_TURNS = 4
_RECENT_CHARACTERS = 2000
# In place of the counter's value, for a message that is not stored yet.
UNSTORED = 2**62
# When a turn was said, and the counter's value, which orders those of the same time.
Place = tuple[datetime, int]


@dataclass(frozen=True, slots=True)
class Stretch:
    """Messages with no other turn between them, and the turns before them, oldest first."""

    messages: list[Message]
    recent: list[Message]
    # Whether a stored message that speaks of a change was said after the first of these.
    late: bool


def earlier_versions(view: View, episode: StoredEpisode) -> list[StoredEpisode]:
    """Of a current text, those that `update` replaced, oldest first."""
    if not episode.edited:
        return []
    rows = view.run(
        "transfer/list_versions", id=episode.id, thread=thread_key(episode.session), seq=episode.seq
    )
    return memories.read_episodes(view, (row["id"] for row in rows))


def place_of(view: View, episode: StoredEpisode) -> Place:
    """An updated episode stands where its first text stood."""
    first, *_ = *earlier_versions(view, episode), episode
    return first.at, first.seq


def stretches(view: View, messages: Sequence[Message], places: Mapping[str, Place]) -> Iterator[Stretch]:
    """The messages in the order given, cut wherever a stored turn belongs between two of one session."""
    start = 0
    while start < len(messages):
        stretch = _first_stretch(view, messages[:start], messages[start:], places)
        yield stretch
        start += len(stretch.messages)


def _first_stretch(
    view: View, done: Sequence[Message], messages: Sequence[Message], places: Mapping[str, Place]
) -> Stretch:
    with_people = {message.session for message in messages if message.role not in MACHINE_ROLES}
    starts = {each.session: places[each.id] for each in reversed(messages) if each.session in with_people}
    row = view.run(
        "store/read_nearby_turns",
        places=[
            {"thread": thread_key(each), "at": at.astimezone(UTC), "seq": seq}
            for each, (at, seq) in starts.items()
        ],
        turns=RECENT_TURNS,
        characters=_RECENT_CHARACTERS,
        earliest=min(message.at for message in messages).astimezone(UTC),
        **{"except": [message.id for message in messages if places[message.id][1] != UNSTORED]},
    )[0]
    nearby = dict(zip(starts, row["places"], strict=True))

    taken: list[Message] = []
    reached = dict(starts)
    for message in messages:
        if message.session in starts:
            place, following = places[message.id], nearby[message.session]["next"]
            if place < reached[message.session] or (following and (time(following[0]), following[1]) < place):
                break
            reached[message.session] = place
        taken.append(message)

    recent: list[tuple[Place, Message]] = []
    for session in dict.fromkeys(message.session for message in taken if message.session in starts):
        turns = {
            id: (
                (time(at), seq),
                Message(id=id, text=text, at=time(at), speaker=speaker, role=role, session=session),
            )
            for at, seq, id, text, speaker, role in nearby[session]["before"]
        }
        own = (each for each in done if each.session == session and places[each.id] <= starts[session])
        turns |= {each.id: (places[each.id], each) for each in own}
        recent += sorted(turns.values(), key=lambda turn: turn[0])[-RECENT_TURNS:]
    return Stretch(taken, [message for _, message in sorted(recent, key=lambda turn: turn[0])], row["late"])
