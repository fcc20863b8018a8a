"""Write this folder's pyproject.toml from the repository's: python packaging/slim/sync.py"""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = "# graphmem without torch. `python packaging/slim/sync.py` writes this file.\n\n"
KEPT_TABLES = ("[build-system]", "[project", "[tool.setuptools")


def slim_project(full: str) -> str:
    # A table begins with the comment above it.
    tables = re.split(r"\n(?=\n(?:#.*\n)*\[)", full)
    text = "\n".join(
        table for table in tables if re.sub(r"(?m)^#.*", "", table).lstrip().startswith(KEPT_TABLES)
    )
    text = text.replace('"setuptools.build_meta"', '"backend"\nbackend-path = ["."]')
    text = text.replace('name = "graphmem"', 'name = "graphmem-slim"').replace(
        '"graphmem[', '"graphmem-slim['
    )
    return HEADER + re.sub(r'(?m)^ +"sentence-transformers\b.*\n', "", text, count=1).rstrip() + "\n"


if __name__ == "__main__":
    full_project = (HERE.parents[1] / "pyproject.toml").read_text("utf-8")
    (HERE / "pyproject.toml").write_text(slim_project(full_project), "utf-8")
