"""The TypeScript example runs under Node, with types generated from the service."""

import os
import subprocess
import sysconfig
from pathlib import Path

CHECK = Path(__file__).parents[2] / "examples" / "typescript" / "check"


def test_the_support_desk_prints_what_its_check_expects(server):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run([CHECK], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Plan now: Enterprise" in done.stdout
