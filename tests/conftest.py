import json
from dataclasses import dataclass

import pytest

from checker.cli.main import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def corecheck(capsys):
    """Run the command in this process. A traceback fails the test by itself."""

    def run(*words):
        capsys.readouterr()
        return Outcome(main(list(map(str, words))), *capsys.readouterr())

    return run
