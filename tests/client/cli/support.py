import json
from typing import NamedTuple

import pytest

from portalspace.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def error(self, code):
        """The one line of a command that failed with this code."""
        assert self.code == code
        (line,) = self.err.splitlines()
        if self.out:  # with --json
            assert json.loads(self.out) == {
                "error": line.removeprefix("error: "),
                "exit_code": code,
            }
        return line


def invoke(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return Result(stop.value.code, *capsys.readouterr())
