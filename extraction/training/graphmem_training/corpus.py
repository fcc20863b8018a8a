"""All the labelled chats, and which of them are held out."""

import zlib
from pathlib import Path

from graphmem_training import pool
from graphmem_training.labels import Chat
from graphmem_training.notation import read_chats

ROOT = Path(__file__).parent.parent


def chats(wild: Path | None) -> list[Chat]:
    """The written chats and, if their folder is given, the real ones."""
    found = [chat for path in sorted(ROOT.glob("chats/*.txt")) for chat in read_chats(path)]
    if wild:
        real = pool.conversations(wild)
        found += [
            pool.labelled(real, row) for path in sorted(ROOT.glob("pool/*")) for row in pool.lines(path)
        ]
    return found


def held_out(chat: Chat) -> bool:
    """A twentieth, which stays the same as chats are added. Thresholds are chosen on it."""
    return zlib.crc32(chat.id.encode()) % 20 == 0


def source(chat: Chat) -> str:
    """The stem of its file's name, such as "lives", or its source in the pool."""
    return chat.id.partition(":")[0].partition("-")[0]
