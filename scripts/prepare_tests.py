"""Fetch what the tests need beside Python's packages, so that a slow line counts against no test's time-out.

It prints the folders to put on the path.
"""

import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import serve_llm

from graphmem import local
from graphmem.assets import conda
from graphmem.assets.folders import cache_folder
from graphmem.assets.hub import model_file
from graphmem.local.jars import Release

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
OLDEST_LOCK = Path(__file__).parents[1] / "tests" / "local" / "oldest-neo4j.lock"


def run(*command: str) -> None:
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)


def chromium() -> Path:
    """The system's, Debian's if we may install it, or else Playwright's own download."""
    if found := next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    ):
        return Path(found)
    if shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        quiet = "-qq", "-o=Dpkg::Use-Pty=0", "--no-install-recommends"
        run("apt-get", "install", *quiet, "chromium", "fonts-liberation")
        return Path("/usr/bin/chromium")
    return playwright_chromium()


def playwright_chromium() -> Path:
    from playwright.sync_api import sync_playwright

    run(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
    launcher = cache_folder() / "tests" / "chromium"
    launcher.parent.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(playwright.chromium.executable_path)} "$@"\n')
    launcher.chmod(0o755)
    return launcher


def npm() -> Path:
    return Path(shutil.which("npm") or conda.program("nodejs", "22.*", "npm"))


def main() -> None:
    with ThreadPoolExecutor() as threads:
        downloads = [threads.submit(local.setup), threads.submit(Release.read(OLDEST_LOCK).libraries)]
        downloads.append(threads.submit(serve_llm.fetch))
        downloads.append(threads.submit(model_file, MULTILINGUAL, "model.safetensors"))
        programs = [chromium(), npm()]
        for download in downloads:
            download.result()
    on_path = os.environ["PATH"].split(os.pathsep)
    print(*{f"{each.parent}{os.pathsep}" for each in programs if str(each.parent) not in on_path}, sep="")


if __name__ == "__main__":
    main()
