"""What a reader makes of a record: the arguments of `add` or `add_fact`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import NO_VALUE, AmbiguousDateError, order_shown, read_time
from graphmem.transfer.files import InputFile
from graphmem.transfer.json_records import Found, Rejection, as_record
from graphmem.writing.chat_content import listed


@dataclass(frozen=True, slots=True)
class Import:
    """All the text files of one import, what the user said about them, and what they should be told."""

    beside: Sequence[InputFile]
    day_first: bool | None = None
    me: str | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A file, and whether its dates in figures start with the day, if the user said."""

    file: InputFile
    day_first: bool | None
    shown_order: Callable[[], bool | None] = lambda: None

    def with_dates(self, dates: Callable[[], Iterable[object]]) -> "SourceFile":
        """All of the file's dates, which are looked through only if one of them is ambiguous."""
        return replace(self, shown_order=cache(lambda: order_shown(dates())))

    def time(self, value: object, what: str) -> datetime | None:
        try:
            return read_time(value, what, self.day_first)
        except AmbiguousDateError:
            return read_time(value, what, self.shown_order())


class Said(dict[str, Any]):
    """The arguments of `add`."""


class Final(Said):
    """One whose id follows from its words, so that it is the same record under any other name or session."""


class Note(Said):
    """One that lasts only while its file has it. `written` is its text as it stands there."""

    written: str


class LeftOut(str):
    """The kind of a record that has nothing to remember."""


class Stated(dict[str, Any]):
    """The arguments of `add_fact`."""


Entry = Said | Stated | LeftOut
Read = tuple[str, Sequence[Entry]] | Rejection


def converted(
    records: Iterable[Found], convert: Callable[[dict[str, Any]], Iterable[Entry]]
) -> Iterator[Read]:
    """Each record's entries, or what is wrong with it."""
    for found in records:
        if isinstance(found, Rejection):
            yield found
            continue
        label, record = found
        try:
            yield label, list(convert(record))
        except InvalidInputError as error:
            yield Rejection(label, str(error))


def numbered(items: object, noun: str) -> Iterator[Found]:
    """The items of a list in a record as records of their own, so that a bad one costs only itself."""
    return (as_record(f"{noun} {number}", each) for number, each in enumerate(listed(items), 1))


def share(value: Any) -> Any:
    """An importance that was written as text. From 0 to 1 a comma can only be the decimal mark."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text.casefold() in NO_VALUE:
        return None
    try:
        return float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InvalidInputError(f"importance must be a number from 0 to 1; got {text[:50]!r}.") from None


def field_name(name: str) -> str:
    """`Valid From`, `valid-from` and `validFrom` are `valid_from`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))).casefold()


class Fields:
    """A record whose keys may be in any letter case. What is not taken from it is left for metadata."""

    def __init__(self, record: object, what: str = "It") -> None:
        if not isinstance(record, Mapping):
            raise InvalidInputError(f"{what} must be a JSON object, not {type(record).__name__}.")
        self._left = dict(record)

    def has(self, *names: str) -> bool:
        return not set(map(_compact, names)).isdisjoint(map(_compact, self._left))

    def take(self, *names: str) -> Any:
        """The value of the first of these that has one."""
        for name in names:
            for key in [key for key in self._left if _compact(key) == _compact(name)]:
                if (value := self._left.pop(key)) not in (None, ""):
                    return value
        return None

    def require(self, *names: str) -> Any:
        if (value := self.take(*names)) is None:
            raise InvalidInputError(f"It has no {names[0]}.")
        return value

    def take_id(self, *names: str) -> Any:
        """Other programs number their records too."""
        value = self.take(*names)
        if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
            return str(int(value))
        return value.strip() if isinstance(value, str) else value

    def take_list(self, name: str) -> list[Any]:
        value = self.take(name) or []
        if not isinstance(value, list):
            raise InvalidInputError(f"{name} must be a list, not {type(value).__name__}.")
        return value

    def metadata(self) -> dict[str, Any]:
        """Its own metadata, and all that was not taken, so that nothing is lost."""
        own = self.take("metadata") or {}
        rest = {key: value for key, value in self._left.items() if value not in (None, "", [], {})}
        return rest | (own if isinstance(own, dict) else {"metadata": own})


@lru_cache(maxsize=1024)
def _compact(name: str) -> str:
    return field_name(name).replace("_", "")
