"""What an export and an import return."""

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
