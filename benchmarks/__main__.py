"""Measures the GROUPS named, or all of them, against their targets. Times are CPU time.

It exits with 1 if a target is missed.
"""

import os
import platform
from pathlib import Path

import click

from benchmarks.table import GROUPS, Skipped, comparison

_LINE = "{:56}{:>14}  {:20}{}"


@click.command(help=__doc__, epilog="Example: python -m benchmarks replay imports")
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS), case_sensitive=False))
@click.option("--quick", is_flag=True, help="Small sizes and single rounds, so no verdicts.")
@click.option(
    "--against",
    metavar="PYTHON",
    type=click.Path(exists=True, dir_okay=False, executable=True, path_type=Path),
    help="Compare with the portalspace that this interpreter has, and run only the groups named.",
)
def main(groups: tuple[str, ...], quick: bool, against: Path | None) -> None:
    chosen = {name: GROUPS[name] for name in groups or (() if against else GROUPS)}
    if against:
        chosen["against"] = lambda quick: comparison(quick, str(against.absolute()))
    python = f"{platform.python_implementation()} {platform.python_version()}"
    click.echo(f"{python} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    for name, group in chosen.items():
        click.echo(f"\n[{name}]")
        try:
            for figure in group(quick):
                is_judged = bool(figure.target) and not quick
                missed += is_judged and figure.is_missed
                verdict = ("MISSED" if figure.is_missed else "met") if is_judged else ""
                click.echo(_LINE.format(figure.what, figure.shown, figure.target, verdict).rstrip())
        except Skipped as reason:
            click.echo(f"skipped: {reason}")
    if missed:
        raise click.ClickException(f"targets missed: {missed}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
