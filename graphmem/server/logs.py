"""The service's log: one JSON object a line, with no memory text and no key."""

import json
import logging
import sys
import traceback
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from graphmem import Key

T = TypeVar("T")
_log = logging.getLogger("graphmem.server")


def event(name: str, /, **fields: object) -> None:
    _log.info(name, extra={"fields": fields})


def fault(name: str, error: BaseException | None = None, /, **fields: object) -> None:
    _log.error(name, exc_info=error, extra={"fields": fields})


def audited(work: Callable[[], T], key: Key, call: str, arguments: Mapping[str, Any]) -> T:
    """Run `work`, and log who changed which memory. An erased name and a hold's reason stay out."""

    def given(*names: str) -> dict[str, Any]:
        return {name: arguments[name] for name in names if name in arguments}

    who = {"call": call, "key": key.name, "key_id": key.id} | given("namespace", "within", "dry_run")
    try:
        result = work()
    except Exception as error:
        # An id that led nowhere could be any text.
        event("audit", **who, error=type(error).__name__)
        raise
    event("audit", **who, **given("id", "signal"), counts=_counts(result))
    return result


def _counts(result: object) -> dict[str, int]:
    parts = result if isinstance(result, dict) else getattr(result, "__dict__", {})
    return {name: len(part) for name, part in parts.items() if isinstance(part, list | dict) and part}


def to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _log.setLevel(logging.INFO)


class JsonLines(logging.Formatter):
    """An error's message and a library's may quote a request, so only their kind and place are written."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == _log.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            line |= {"event": "library", "logger": record.name, "at": f"{record.filename}:{record.lineno}"}
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["stack"] = [f"{Path(each.filename).name}:{each.lineno} {each.name}" for each in frames]
        return json.dumps(line)
