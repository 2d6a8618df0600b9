"""`portalspace check-dats`"""

import importlib.metadata
import itertools
import platform
import sys
from collections import Counter

import click

from portalspace.actors.errors import ConfigError
from portalspace.cli.common import json_option
from portalspace.cli.output import print_json, print_table, say
from portalspace.hosting.dats import open_files
from portalspace.world.dat.checking import read_everything, try_places
from portalspace.world.dat.container import Container
from portalspace.world.dat.errors import DatError

FAILURES_SHOWN = 10
"""Of each kind. All are counted."""


@click.command("check-dats", epilog='Example: portalspace check-dats "C:/Turbine/Asheron\'s Call"')
@click.argument("folder", metavar="DIR")
@click.option(
    "--cells",
    type=click.IntRange(0),
    default=2000,
    show_default=True,
    metavar="N",
    help="In about how many indoor cells to try a placement.",
)
@json_option
def check_dats(folder: str, cells: int, as_json: bool) -> int:
    """Read every record that portalspace uses from the game's data files, and say what fails.

    The report has ids and counts, and neither game data nor your paths, so it can be pasted into
    a bug report. The game's own files may take a few minutes. A failure exits with 1.
    """
    try:
        portal, cell = open_files(folder)
        files = [_describe(portal), _describe(cell)]
    except DatError as error:
        raise ConfigError(str(error)) from None
    tried, failed = Counter[str](), Counter[str]()
    failures: list[str] = []
    trials = itertools.chain(*map(read_everything, (portal, cell)), try_places(portal, cell, cells))
    with click.progressbar(
        trials, file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True, update_min_steps=500
    ) as progress:
        for kind, failure in progress:
            tried[kind] += 1
            failed[kind] += failure is not None
            if failure and failed[kind] <= FAILURES_SHOWN and failure not in failures:
                failures.append(failure)

    version = importlib.metadata.version("portalspace")
    program = f"portalspace {version}, Python {platform.python_version()}, {platform.system()}"
    rows = [(kind, tried[kind], failed[kind]) for kind in sorted(tried)]
    if as_json:
        kinds = {kind: {"tried": count, "failed": bad} for kind, count, bad in rows}
        report = {"program": program, "files": files, "kinds": kinds, "failures": failures}
        print_json({"passed": not failures, **report})
    else:
        say(program)
        for file in files:
            say("{name}: {bytes:,} bytes, iteration {iteration}".format_map(file))
        print_table(["Kind", "Tried", "Failed"], rows)
        for failure in failures:
            say(failure)
        say(f"{failed.total():,} of {tried.total():,} failed." if failures else "Nothing failed.")
    return 1 if failures else 0


def _describe(file: Container) -> dict[str, object]:
    return {"name": file.name, "bytes": file.header.file_size, "iteration": file.iteration()}
