"""Where failing schedules are kept, and the command that replays one."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from portalspace.runtime.search.schedule import Schedule
from portalspace.runtime.search.tally import stable_hash

FOLDER_VARIABLE = "PORTALSPACE_FAILURES"


def failures_folder() -> Path:
    """Where tests save their failures. The default folder keeps itself out of git."""
    if named := os.environ.get(FOLDER_VARIABLE, "").strip():
        return Path(named)
    folder = Path(".portalspace")
    if not folder.exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    return folder


def save_in(folder: Path, schedule: Schedule) -> Path:
    return write_new(folder, schedule.scenario, "schedule.json", schedule.dump())


def write_new(folder: Path, title: str, suffix: str, data: bytes) -> Path:
    """The name comes from the contents, and no file that is there already is replaced."""
    stem = re.sub(r"\W+", "-", title.rpartition(":")[2]).strip("-")[:80]
    stem += f"-{stable_hash(data):012x}"
    folder.mkdir(parents=True, exist_ok=True)
    path, copies = folder / f"{stem}.{suffix}", 1
    while True:
        try:
            with path.open("xb") as file:
                file.write(data)
        except FileExistsError:
            if not (path.is_file() and path.read_bytes() == data):
                copies += 1
                path = folder / f"{stem}-{copies}.{suffix}"
                continue
        return path


def is_within_reach(file: Path) -> bool:
    """Whether replaying a schedule may run this file unasked: it must be under this folder."""
    here = Path.cwd()
    # The spelling is judged first, since even resolving a network path contacts its host.
    if not Path(os.path.abspath(file)).is_relative_to(here):  # noqa: PTH100
        return False
    return file.resolve().is_relative_to(here.resolve())


def replay_command(path: Path, scenario: str) -> str:
    file = Path(os.path.expanduser(scenario.rpartition(":")[0].strip()))  # noqa: PTH111
    named = () if is_within_reach(file) else (scenario,)
    return command_line("portalspace", "explore", *named, "--replay", str(path))


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
