import json
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from graphmem import InvalidInputError
from graphmem.transfer.detection import survey
from graphmem.transfer.entries import Import
from graphmem.transfer.files import bundles
from graphmem.transfer.json_records import Rejection
from graphmem.transfer.note_files import NoteFiles
from graphmem.transfer.reading import ImportPass, readers


def as_bytes(content):
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    return content if isinstance(content, bytes) else content.encode()


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes as they are, and a list as JSON Lines. The name says nothing of the format."""

    def save(content, name="data"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return save


@pytest.fixture
def zipped(tmp_path):
    def save(members, name="upload"):
        with zipfile.ZipFile(path := tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, as_bytes(content))
        return path

    return save


@contextmanager
def reading(path, day_first, me):
    with bundles(path, None) as named:
        whole = Import([file for each in named for file in each.files], day_first, me)
        now = datetime(2026, 1, 1, tzinfo=UTC)
        yield ImportPass(whole, readers(whole, survey(named, None).formats), NoteFiles({}), now)


@pytest.fixture
def parsed():
    """The messages and claims that an import would store, with no server and no model."""

    def parse(path, day_first=None, me=None):
        with reading(path, day_first, me) as items:
            found = list(items)
        if bad := [str(each) for each in found if isinstance(each, Rejection)]:
            raise InvalidInputError(" ".join(bad))
        return [getattr(each.record, "message", None) or each.record.claim for each in found]

    return parse
