"""What an export and an import return."""

from datetime import datetime

from pydantic import Field

from graphmem.core.results import Result


class ExportReport(Result):
    """How much the file holds."""

    path: str
    episodes: int
    facts: int


class ImportReport(Result):
    """`episodes` and `facts` are new. `skipped` records were there already; `rejected` names each bad one."""

    format: str
    episodes: int = 0
    facts: int = 0
    skipped: int = 0
    rejected: list[str] = Field(default_factory=list)
    # Notes that have left their file, and the facts that ended with them.
    withdrawn: int = 0
    ended: int = 0
    # By kind, the records that have no text to keep; and the files of a folder or a zip that were not read.
    left_out: dict[str, int] = Field(default_factory=dict)
    ignored_files: list[str] = Field(default_factory=list)
    # How many messages each one has, and the range of the dates in the files.
    speakers: dict[str, int] = Field(default_factory=dict)
    first_at: datetime | None = None
    last_at: datetime | None = None
    warnings: list[str] = Field(default_factory=list)
    # A dry run reads only the first messages, so its `facts` are those that a file states as such.
    dry_run: bool = False
    sample_facts: list[str] = Field(default_factory=list)
