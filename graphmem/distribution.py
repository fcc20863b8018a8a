"""Which of the two distributions of this code is installed: `graphmem`, or `graphmem-slim` without torch."""

from importlib import metadata


def _installed() -> metadata.Distribution:
    try:
        return metadata.distribution("graphmem")
    except metadata.PackageNotFoundError:
        return metadata.distribution("graphmem-slim")


def version() -> str:
    return _installed().version


def install_command(extra: str) -> str:
    """What adds an extra, without bringing torch to an installation that was chosen to spare it."""
    return f"pip install '{_installed().name}[{extra}]'"
