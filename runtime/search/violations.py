"""The two ways in which a run goes wrong, and how an exception becomes one of them."""

import sys
import traceback
from pathlib import Path


class Violation(Exception):
    """An invariant broke. Shrinking keeps `invariant` the same, so what varies goes in `detail`."""

    def __init__(self, invariant: str, detail: str = "") -> None:
        super().__init__(invariant, detail)
        self.invariant = invariant
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.invariant}: {self.detail}" if self.detail else self.invariant


class ScenarioError(Exception):
    """The scenario or program cannot be searched as it is written. The message says why."""


def as_violation(error: BaseException) -> Violation | None:
    """What a `Violation`, a failed `assert` or `pytest.fail` says; `None` for any other error."""
    if isinstance(error, Violation):
        return error
    pytest = sys.modules.get("pytest")
    if isinstance(error, AssertionError) or (pytest and isinstance(error, pytest.fail.Exception)):
        origin = _origin(error)
        violation = Violation((origin and origin.line) or "an assertion holds", str(error))
        violation.__cause__ = error
        return violation
    return None


def unexpected(who: str, error: BaseException, doing: str = "") -> Violation:
    violation = Violation(f"{who} does not raise {type(error).__name__}", doing + describe(error))
    violation.__cause__ = error
    return violation


def describe(error: BaseException) -> str:
    origin = _origin(error)
    return f"{error!r} at {Path(origin.filename).name}:{origin.lineno}" if origin else repr(error)


def _origin(error: BaseException) -> traceback.FrameSummary | None:
    """The last line of the user's own code that the error passed through."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(_LIBRARIES)
    ]
    return traceback.StackSummary.extract(iter(frames[-1:]))[0] if frames else None


_LIBRARIES = ("_pytest.", "pykka.", "unittest.", "portalspace.runtime.")
