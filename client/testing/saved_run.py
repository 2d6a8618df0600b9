"""The file that holds one run of a simulated test: enough to repeat it, and to draw it."""

import json
import os
from pathlib import Path

import attrs
import cattrs.preconf.json

from portalspace.actors.errors import ConfigError
from portalspace.runtime.search import Playback, Schedule, Step, Violation
from portalspace.runtime.search.schedule import SIZE_LIMIT
from portalspace.testing.deviations import Deviation, LinkFault, Overtaking

FORMAT = "portalspace-run"
VERSION = 1
SUFFIX = "run.json"

REPLAY_VARIABLE = "PORTALSPACE_REPLAY"
"""Names a saved run. The test that it came from repeats that run, in place of its seeds."""

RESULT_VARIABLE = "PORTALSPACE_REPLAY_RESULT"
"""Where such a repeat writes what happened, for `portalspace explore --replay` to draw."""

_converter = cattrs.preconf.json.make_converter()


@attrs.frozen
class SavedRun:
    test: str
    """pytest's id for the test, or empty if it ran without pytest."""
    function: str
    seed: int
    faults: tuple[LinkFault, ...]
    overtakings: tuple[Overtaking, ...]
    steps: tuple[Step, ...]
    broken: tuple[str, str] | None
    """The invariant and its detail, or `None` if the run passed."""

    @property
    def deviations(self) -> list[Deviation]:
        return [*self.faults, *self.overtakings]

    def playback(self) -> Playback:
        schedule = Schedule(self.test or self.function, self.seed, ())
        return Playback(schedule, self.steps, self.broken and Violation(*self.broken))

    def dump(self) -> bytes:
        document = {"format": FORMAT, "version": VERSION} | _converter.unstructure(self)
        return json.dumps(document, indent=1).encode()


def load_run(path: str | os.PathLike[str]) -> SavedRun | None:
    """`None` if the file cannot be read, or is not of this format at all."""
    try:
        with Path(path).open("rb") as file:
            document = json.loads(file.read(SIZE_LIMIT))
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        return None
    if (version := document.get("version")) != VERSION:
        raise ConfigError(f"{path}: its version is {version!r:.20}, and this release reads 1")
    try:
        return _converter.structure(document, SavedRun)
    except cattrs.BaseValidationError as error:
        raise ConfigError(f"{path}: {cattrs.transform_error(error)[0]:.200}") from None
