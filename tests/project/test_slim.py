"""graphmem-slim is graphmem without sentence-transformers. `.ci/packages` installs and runs it."""

import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
FULL, SLIM = (
    tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))
    for folder in (ROOT, ROOT / "packaging/slim")
)


def test_the_two_projects_are_in_step():
    full, slim = FULL["project"], SLIM["project"]
    (left_out,) = [each for each in full["dependencies"] if each.startswith("sentence-transformers")]
    expected = full | {
        "name": "graphmem-slim",
        "dependencies": [each for each in full["dependencies"] if each != left_out],
        "optional-dependencies": {
            extra: [each.replace("graphmem[", "graphmem-slim[") for each in needs]
            for extra, needs in full["optional-dependencies"].items()
        },
    }
    advice = "Run: python packaging/slim/sync.py"
    assert slim == expected, advice
    assert SLIM["tool"]["setuptools"] == FULL["tool"]["setuptools"], advice


def build(kind, project, folder):
    code = f"import sys, backend; print(backend.build_{kind}(sys.argv[1]))"
    done = subprocess.run([sys.executable, "-c", code, folder], cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / done.stdout.splitlines()[-1]


def test_a_wheel_built_from_the_source_distribution_has_every_file_of_the_packages(tmp_path):
    with tarfile.open(build("sdist", ROOT / "packaging/slim", tmp_path)) as source:
        source.extractall(tmp_path / "source", filter="data")
    (project,) = (tmp_path / "source").iterdir()
    with zipfile.ZipFile(build("wheel", project, tmp_path)) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}

    assert packed == {
        f"{package}/{file.relative_to(ROOT / folder).as_posix()}"
        for package, folder in FULL["tool"]["setuptools"]["package-dir"].items()
        for file in (ROOT / folder).rglob("[!.]*")
        if file.is_file() and "__pycache__" not in file.parts
    }, "A file that is not Python needs a pattern under package-data in pyproject.toml."
