import json
from dataclasses import dataclass

import pytest

from graphmem.cli import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(server, namespace, monkeypatch, capsys):
    """Runs `graphmem ...` in this process, in the test's namespace."""
    monkeypatch.setenv("GRAPHMEM_NAMESPACE", namespace)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Outcome(exit.value.code, *capsys.readouterr())

    return run
