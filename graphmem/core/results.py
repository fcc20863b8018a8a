"""What calls return."""

from collections.abc import Callable
from datetime import MAXYEAR, MINYEAR, datetime, time, timedelta, timezone
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, computed_field

from graphmem.core.vocabulary import Category


class Result(BaseModel):
    # A result always has every field, which generated clients learn from its JSON schema.
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class _Remembered(Result):
    id: str
    text: str
    recorded_at: datetime
    metadata: dict[str, Any]
    strength: float
    importance: float
    confidence: float
    access_count: int
    last_accessed: datetime | None
    archived: bool
    pinned: bool
    held: bool
    # The speaker's seconds east of UTC, if the time came with a zone.
    utc_offset: int | None = None

    def local(self, moment: datetime) -> datetime:
        """One of its times, on the speaker's clock."""
        zone = timezone(timedelta(seconds=self.utc_offset or 0))
        return moment.astimezone(zone) if MINYEAR < moment.year < MAXYEAR else moment


class Fact(_Remembered):
    """One value of a slot, true over [valid_from, valid_to). An unknown start or an open end is None."""

    subject: str
    predicate: str
    object: str
    scope: str | None
    valid_from: datetime | None
    valid_to: datetime | None
    superseded_by: str | None
    retracted: bool
    episode_ids: list[str]
    # When it was last said.
    confirmed_at: datetime | None = None
    # The statement that it was first read from, in the speaker's words. None if a caller stated it.
    words: str | None = None
    category: Category | None = None

    @property
    def local_interval(self) -> tuple[datetime | None, datetime | None]:
        """`valid_from` and `valid_to` on the speaker's clock. An end that was given as a bare date stays."""
        start, end = self.valid_from, self.valid_to
        return start and self.local(start), end and (end if end.time() == time() else self.local(end))


class Episode(_Remembered):
    """One message, as it was said."""

    speaker: str
    role: str
    session: str | None
    at: datetime
    # Rises with each write to the namespace, whatever the clients' clocks say.
    sequence: int = 0
    # What it is about where it names no subject, and the file that it was imported from.
    topic: str | None = None
    source: str | None = None
    # When it left its file or `update` replaced it, and then the id of the current text.
    withdrawn_at: datetime | None = None
    replaced_by: str | None = None


class Explanation(Result):
    """Why a hit ranks where it does: each signal's part of the score, and the facts that led to it."""

    parts: dict[str, float]
    path: list[str] = []


class Hit(Result):
    """One result of a search. `outdated`: the fact has ended, or the episode states one that has."""

    id: str
    kind: Literal["fact", "episode"]
    text: str
    score: float
    strength: float
    fact: Fact | None = None
    episode: Episode | None = None
    outdated: bool
    explanation: Explanation
    namespace: str = ""
    # Of an outdated episode, the facts that have ended. What else it says may still hold.
    ended: list[Fact] = []
    # The text, or of a long one the part that matches the query.
    excerpt: str = ""

    @property
    def memory(self) -> Fact | Episode:
        """Its fact or its episode, whichever it has."""
        memory = self.fact or self.episode
        assert memory is not None
        return memory


class AddResult(Result):
    """What a write did. `added` includes facts that were born ended."""

    episodes: list[Episode] = []
    added: list[Fact] = []
    confirmed: list[Fact] = []
    ended: list[Fact] = []
    # Chat messages that had no text to keep.
    skipped: int = 0
    # Values that were to be replaced, and that no stored fact had.
    not_found: list[str] = []
    # From the extractor, such as that a model refused a message.
    warnings: list[str] = []


class RereadReport(Result):
    """What reading the episodes again did. `counts` has the totals of the four lists, which stop at 1,000.

    `skipped` had this extractor's reading already; a caller's word protects the `spared`.
    """

    extractor: str
    read: int = 0
    skipped: int = 0
    spared: list[str] = []
    failed: dict[str, str] = {}
    added: list[Fact] = []
    removed: list[Fact] = []
    ended: list[Fact] = []
    reopened: list[Fact] = []
    counts: dict[str, int] = {}
    dry_run: bool = False


class RefineReport(RereadReport):
    """`warnings` has what was discarded from the replies. `stopped` says why it left a `backlog` unsent."""

    warnings: list[str] = []
    requests: int = 0
    tokens: int = 0
    backlog: int = 0
    stopped: str | None = None


class Testimony(Result):
    """One claim of the log. `words` are those of its episode that make it; a caller's claim has neither."""

    id: str
    kind: Literal["assert", "stop", "end", "alias", "retract", "follow"]
    subject: str
    predicate: str | None
    object: str | None
    scope: str | None
    said_at: datetime
    recorded_at: datetime
    episode_id: str | None
    words: str | None
    extractor: str | None
    confidence: float


class Grounds(Result):
    """Why a fact holds, or no longer does: the claims that state it and that end it, and what it replaced."""

    fact: Fact
    claims: list[Testimony]
    ended_by: list[Testimony]
    replaced: list[Fact]
    # Later news of it, which ended nothing.
    followed_by: list[Testimony] = []


class ChangeReport(Result):
    """What a merge, an alias or new settings did to the facts. `joined` holds ids that are now another's."""

    added: list[Fact] = []
    ended: list[Fact] = []
    reopened: list[Fact] = []
    changed: list[Fact] = []
    joined: list[str] = []


# Why a memory still has a name: a hold protects it, the name is in its id, it has a part of the name or a
# longer word, or it has an erased value without stating it.
Remnant = Literal["hold", "id", "similar", "value"]


class ErasureReport(Result):
    """Ids of what was erased, blanked, or spared by a hold, and of memories that still name it."""

    episodes: list[str] = []
    facts: list[str] = []
    blanked: list[str] = []
    reopened: list[Fact] = []
    still_mentioned_in: list[str] = []
    held: list[str] = []
    dry_run: bool = False
    # For each id of `still_mentioned_in`.
    reasons: dict[str, Remnant] = {}
    # Those that the name was taken out of.
    settings: list[Literal["goals", "policy", "schema"]] = []
    in_namespace_name: bool = False


class Counts(Result):
    facts: int = 0
    episodes: int = 0


class TickReport(Result):
    """How many memories had their stored strength refreshed, were archived, and were deleted."""

    decayed: Counts
    archived: Counts
    forgotten: Counts
    dry_run: bool = False


class DatabaseTickReport(TickReport):
    """The totals of every namespace, and the error of each one that failed."""

    failed: dict[str, str] = {}


class ConsolidationReport(Result):
    """`fused` maps each duplicate's id to the one kept; `capped` were archived; `insights` are new texts."""

    fused: dict[str, str] = {}
    capped: list[str] = []
    insights: list[str] = []
    dry_run: bool = False


class CheckReport(Result):
    """The broken invariants that remain, and those that a repair mended."""

    problems: list[str] = []
    repaired: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.problems


class Stats(Result):
    """A namespace in figures. `unconfirmed` lists strong facts that nobody has repeated for long."""

    namespace: str
    entities: int
    claims: int
    current_facts: int
    total: Counts
    archived: Counts
    pinned: Counts
    held: Counts
    unconfirmed: list[Fact]
    # The episodes that `refine` would read. None without a refiner.
    backlog: int | None = None


Signal = Literal["unhelpful", "outdated", "wrong"]
# Called with the amount done, and the total if that is known.
Progress = Callable[[int, int | None], object]
