"""Which project a folder belongs to, and that project's namespace."""

import hashlib
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from graphmem.integrations.coding.backlog import Backlog

# git's short form for SSH: git@example.com:acme/shop.git
_SHORT_ADDRESS = re.compile(r"^([^/:]{2,}):(?!//)")


def project_folder(current: str | None = None) -> Path:
    """Where the agent was started. Its current folder changes as it works, and may be in another project."""
    return Path(os.environ.get("CLAUDE_PROJECT_DIR") or current or Path.cwd())


def root_of(folder: Path) -> Path:
    """The top of its checkout, or outside a repository the folder itself."""
    return (folder / _git(folder, "rev-parse", "--show-toplevel")).resolve()


def namespace_of(folder: Path) -> str:
    """Worktrees and clones share it. A project that had memory before it got a remote keeps its name."""
    shared = _git(folder, "rev-parse", "--git-common-dir")
    home = (folder / shared).resolve()
    home = home.parent if home.name == ".git" else home
    name = home.name.encode(errors="replace").decode()
    by_place = f"{name}-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"
    if not shared or Backlog(by_place).folder.exists():
        return by_place
    return _address(_git(folder, "config", "--get", "remote.origin.url")) or by_place


def _address(remote: str) -> str | None:
    """The same for SSH and HTTPS, and without a password or token. A remote on this disk has none."""
    url = urlsplit(_SHORT_ADDRESS.sub(r"ssh://\1/", remote))
    return url.hostname and f"{url.hostname}/{url.path.strip('/').removesuffix('.git').lower()}"


def _git(folder: Path, *arguments: str) -> str:
    """Empty outside a repository, and where git is not installed."""
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, timeout=5, check=False)
    except FileNotFoundError:
        return ""
    return os.fsdecode(done.stdout).rstrip("\r\n") if done.returncode == 0 else ""
