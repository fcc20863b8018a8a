"""The files of an import: those that were named, and those inside a named folder or zip."""

import os
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from io import TextIOWrapper
from itertools import islice
from os import PathLike
from pathlib import Path, PurePath, PurePosixPath
from typing import TextIO

from graphmem import inputs, limits
from graphmem.errors import InvalidInputError

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]
_ENCODING = "utf-8-sig"
_HEAD_CHARACTERS = 100_000
_TEXT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".md", ".markdown", ".txt")
_TOOL_FOLDERS = ("__MACOSX", "node_modules")
_UTF8_FLAG = 0x800
# Below this size, no ratio does harm.
_SMALL_BYTES = 50_000_000


@dataclass(frozen=True, slots=True, eq=False)
class InputFile:
    """`name` is for messages, and `source` is what its episodes record."""

    name: str
    source: str
    place: Path | tuple[zipfile.ZipFile, zipfile.ZipInfo]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))

    @contextmanager
    def opened(self) -> Iterator[TextIO]:
        with _explained(self.name):
            raw = self.place.open("rb") if isinstance(self.place, Path) else self.place[0].open(self.place[1])
            with TextIOWrapper(raw, encoding=_ENCODING) as file:
                yield file

    def lines(self) -> Iterator[str]:
        with self.opened() as file:
            while line := file.readline(limits.RECORD_CHARACTERS + 1):
                if len(line) > limits.RECORD_CHARACTERS:
                    raise self.too_long()
                yield line

    def head(self) -> list[str]:
        """The first lines that are not blank. The last may be cut short."""
        with self.opened() as file:
            text = file.read(_HEAD_CHARACTERS)
        if "\0" in text:
            raise InvalidInputError(f"{self} has NUL characters, so it is not UTF-8 text. Save it as UTF-8.")
        return list(islice(filter(None, map(str.strip, text.split("\n"))), 50))

    def too_long(self) -> InvalidInputError:
        return InvalidInputError(
            f"{self} has a record longer than the limit of {limits.RECORD_CHARACTERS:,} characters. Split it."
        )


@dataclass(frozen=True, slots=True)
class Bundle:
    """One path that the caller named. A folder or a zip is a `container`, and its `others` are not read."""

    name: str
    source: str
    files: list[InputFile]
    container: bool = False
    others: Sequence[str] = ()


def file_path(path: object) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise InvalidInputError(
            f"path must be a file's name, as a string or a Path; got {inputs.brief(path)}."
        )
    return Path(path).expanduser()


@contextmanager
def bundles(paths: Paths, source: str | None) -> Iterator[list[Bundle]]:
    """`source` stands for the one path's own name, which may be a temporary one."""
    given = [file_path(each) for each in paths] if isinstance(paths, list | tuple) else [file_path(paths)]
    source = inputs.optional_text(source, "source", limits.ID_CHARACTERS)
    if not given or (source and len(given) > 1):
        raise InvalidInputError("Name one file, folder or zip, or several of them without a source.")
    with ExitStack() as archives:
        found = (_bundle(path, source, archives) for path in given)
        yield list({each.source: each for each in found}.values())


def _bundle(path: Path, called: str | None, archives: ExitStack) -> Bundle:
    name = called or _printable(path)
    with _explained(name):
        source = called or _printable(path.resolve(strict=True).as_posix())
        if path.is_dir():
            return _container(name, source, list(islice(_in_folder(path), limits.FILES_PER_IMPORT + 1)))
        if not path.is_file():
            raise InvalidInputError(f"{name} is a pipe or a device. Name a file, a folder or a zip.")
        with path.open("rb") as file:
            if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                return Bundle(name, source, [InputFile(name, source, path)])
        archive = archives.enter_context(zipfile.ZipFile(path))
        members = [(_member_name(each), (archive, each)) for each in archive.infolist() if not each.is_dir()]
        bundle = _container(name, source, members)
        _require_unpackable(bundle, path.stat().st_size)
        return bundle


def _member_name(member: zipfile.ZipInfo) -> str:
    """Slack and macOS write UTF-8 without the flag for it, and zipfile then reads the names as DOS would."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = unicodedata.normalize("NFC", name.encode("cp437").decode())
    return name


def _in_folder(folder: Path) -> Iterator[tuple[str, Path]]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        # A hidden folder is listed as one entry, so that the report names it.
        hidden = list(filter(_is_hidden, folders))
        folders[:] = [name for name in folders if name not in hidden]
        for path in (Path(parent, name) for name in (*names, *hidden)):
            if path.is_file() or path.name in hidden:
                yield _printable(path.relative_to(folder).as_posix()), path


def _is_hidden(name: str) -> bool:
    return name in _TOOL_FOLDERS or (name.startswith(".") and name != "..")


def has_vanished(source: str) -> bool:
    """Whether a file that was imported by its path is no longer there, nor the zip that held it."""
    path = Path(source)
    return path.is_absolute() and not any(map(os.path.isfile, (path, *path.parents)))


def _container(
    name: str, source: str, members: Sequence[tuple[str, Path | tuple[zipfile.ZipFile, zipfile.ZipInfo]]]
) -> Bundle:
    if len(members) > limits.FILES_PER_IMPORT:
        raise InvalidInputError(f"{name} has more files than the limit of {limits.FILES_PER_IMPORT:,}.")
    texts: list[InputFile] = []
    others: dict[str, None] = {}
    times: Counter[str] = Counter()
    for inner, place in sorted(members, key=lambda member: member[0]):
        path = PurePosixPath(inner)
        if hidden := [each for each in (path, *path.parents) if _is_hidden(each.name)]:
            others[f"{name}/{hidden[-1]}"] = None
        elif path.suffix.casefold() not in _TEXT_SUFFIXES:
            others[f"{name}/{inner}"] = None
        else:
            # A zip can hold several files of one name, and each needs a source of its own.
            times[inner] += 1
            number = f" ({times[inner]})" if times[inner] > 1 else ""
            texts.append(InputFile(f"{name}/{inner}", f"{source}/{inner}{number}", place))
    if not texts:
        raise InvalidInputError(
            f"{name} holds no file that ends in {', '.join(_TEXT_SUFFIXES)}. Save a spreadsheet as CSV and a "
            "document as text, and unpack a zip that is inside another."
        )
    return Bundle(name, source, texts, True, list(others))


def _require_unpackable(bundle: Bundle, packed: int) -> None:
    """Members are read in place, and zipfile gives no more of one than the size that it declares."""
    members = [file.place[1] for file in bundle.files if isinstance(file.place, tuple)]
    size = sum(member.file_size for member in members)
    if size > min(limits.UNPACKED_BYTES, max(_SMALL_BYTES, limits.UNPACKED_RATIO * packed)):
        raise InvalidInputError(
            f"{bundle.name} unpacks to {size:,} bytes of text; the limit is {limits.UNPACKED_BYTES:,}, and "
            f"{limits.UNPACKED_RATIO} times its own size. If you trust it, unpack it and import the folder."
        )
    # Of the other methods, zipfile unpacks a whole block at once, whatever its size.
    usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(member.flag_bits & 1 or member.compress_type not in usual for member in members):
        raise InvalidInputError(
            f"{bundle.name} is encrypted, or not packed with Deflate. Unpack it, and import the folder."
        )


def _printable(path: PurePath | str) -> str:
    """A file's name need not be valid Unicode, and what is stored must be."""
    return str(path).encode(errors="backslashreplace").decode()


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise InvalidInputError(
            f"{name} is not UTF-8 text. Save it as UTF-8 ('CSV UTF-8' in a spreadsheet), or unpack it if it "
            "is an archive other than a zip."
        ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InvalidInputError(f"Cannot unpack {name}: {error}. The zip is damaged or cut short.") from None
    except OSError as error:
        raise InvalidInputError(f"Cannot read {name}: {error.strerror}.") from None
