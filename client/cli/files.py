"""Keeps a command from writing over what it reads."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from portalspace.actors.errors import ConfigError
from portalspace.hosting.options import default_dats_folder
from portalspace.hosting.paths import AnyPath, user_path


def check_outputs(
    outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None], dats: AnyPath | None
) -> None:
    """Raises ConfigError if an output is an input under any name or link, or is named twice.

    The game's data files and standard input count as inputs. So does every Python file, since
    there is no telling which of them a bot will import.
    """
    dats = dats or default_dats_folder()
    game_data = user_path(dats).glob("*.[dD][aA][tT]") if dats else ()
    paths = [user_path(each) for each in (*inputs, *game_data) if each]
    read = set(_identities(paths))
    with contextlib.suppress(AttributeError, OSError):  # there may be no standard input
        read.update(_identities([sys.stdin.fileno()]))
    written: set[Path] = set()
    for output in [user_path(each) for each in outputs if each]:
        if output.resolve() in written and (output.is_file() or not output.exists()):
            raise ConfigError(f"will not write two things to the same file, {output}")
        written.add(output.resolve())
        for identity in _identities([output]):
            if identity in read:
                raise ConfigError(f"will not write to {output}, which this command reads")
            if output.resolve().suffix.lower() == ".py":
                raise ConfigError(f"will not write to {output}, which is a Python file")


def _identities(files: Iterable[os.PathLike[str] | int]) -> Iterator[tuple[int, int]]:
    """Only those that are plain files and exist have anything to lose."""
    for file in files:
        with contextlib.suppress(OSError):
            status = os.stat(file)  # noqa: PTH116
            if stat.S_ISREG(status.st_mode):
                yield status.st_dev, status.st_ino
