"""The README's example runs, and the docs keep up with the code."""

import inspect
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import graphmem

ROOT = Path(__file__).parents[2]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_readme_s_example_prints_what_it_says(server, tmp_path):
    example = block("README.md", "python")
    run = subprocess.run(
        [sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout.split() == re.findall(r"# (\w+)", example) == ["Graz", "Porto"]


def test_the_schema_example_is_valid():
    assert (
        graphmem.Schema(**tomllib.loads(block("docs/time.md", "toml"))).predicates["plan"].cardinality
        == "one"
    )


def test_every_call_error_and_policy_key_is_documented():
    api, forgetting = ((ROOT / "docs" / page).read_text("utf-8") for page in ("api.md", "forgetting.md"))
    calls = [name for name, _ in inspect.getmembers(graphmem.Memory, inspect.isfunction) if name[0] != "_"]
    assert [name for name in calls if f"`{name}(" not in api] == []
    assert [name for name in graphmem.__all__ if name.endswith("Error") and f"`{name}`" not in api] == []
    assert [name for name in graphmem.Policy.model_fields if f"`{name}`" not in forgetting] == []


def test_every_link_between_pages_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
