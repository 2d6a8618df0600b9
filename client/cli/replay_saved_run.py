"""`portalspace explore --replay` for the saved run of a bot's test."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from portalspace.actors.errors import ConfigError
from portalspace.cli.output import complain
from portalspace.runtime.search import Playback
from portalspace.runtime.search.saving import is_within_reach
from portalspace.testing.saved_run import REPLAY_VARIABLE, RESULT_VARIABLE, SavedRun, load_run


def replay_saved_run(file: str, saved: SavedRun) -> Playback:
    """Has pytest repeat the run, since the test may need fixtures. Failing that, it is drawn."""
    source, _, name = saved.test.partition("::")
    if not (name and is_within_reach(Path(source)) and Path(source).is_file()):
        complain(
            "Its test is not under this folder, so this is the run as it was saved. To repeat it, "
            f"run the test with {REPLAY_VARIABLE} set to this file."
        )
        return saved.playback()
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        finished = subprocess.run(
            [
                sys.executable,
                "-m",
                "pytest",
                "-q",
                "--tb=line",
                f"{Path(source).absolute()}::{name}",
            ],
            env=os.environ
            | {REPLAY_VARIABLE: str(Path(file).absolute()), RESULT_VARIABLE: str(result)},
            capture_output=True,
            text=True,
            errors="replace",
        )
        repeated = load_run(result)
    if repeated is None:
        last = (finished.stderr.strip() or finished.stdout.strip()).splitlines()[:1]
        raise ConfigError(f"{file}: pytest did not repeat the run. {''.join(last):.200}")
    happened = set(repeated.deviations)
    if unused := [each for each in saved.deviations if each not in happened]:
        complain(f"warning: the run has changed, and this no longer happened: {unused[0]}")
    return repeated.playback()
