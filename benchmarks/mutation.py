"""Plants each fault of `planted_faults.toml` in the actors, and sees whether the search finds it.

A fault replaces a piece of source text as its module is imported, in a process of its own. The
search is that of a plain `portalspace explore`: the same scenarios, strategy, seed and numbers of
schedules. To save time it first tries the beginning of each scenario's search, and shrinks nothing.
"""

import concurrent.futures
import importlib.machinery
import logging
import multiprocessing
import tomllib
from pathlib import Path
from typing import NamedTuple

import click

ROOT = Path(__file__).parents[1]
FAULTS = ROOT / "benchmarks" / "planted_faults.toml"
SHARES = (0.01, 0.1, 1.0)
"""Of each scenario's default number of schedules."""


class Fault(NamedTuple):
    name: str
    file: str
    """Relative to `actors/`."""
    old: str
    new: str

    def planted(self) -> str:
        source = (ROOT / "actors" / self.file).read_text(encoding="utf-8")
        if (count := source.count(self.old)) != 1:
            raise LookupError(
                f"{self.name}: its old text is in {self.file} {count} times, not once"
            )
        return source.replace(self.old, self.new)


class Catch(NamedTuple):
    scenario: str
    schedules: int
    invariant: str


def load(file: Path = FAULTS) -> list[Fault]:
    table = tomllib.loads(file.read_text(encoding="utf-8"))
    return [Fault(name, **fields) for name, fields in table.items()]


def search_with(fault: Fault) -> Catch | None:
    spawn = multiprocessing.get_context("spawn")
    with concurrent.futures.ProcessPoolExecutor(1, spawn) as fresh:
        return fresh.submit(_plant_and_search, fault).result()


def _plant_and_search(fault: Fault) -> Catch | None:
    logging.disable()  # A faulty actor may complain in every schedule.
    _plant(fault)
    from portalspace.runtime.search import explore
    from portalspace.testing.scenarios import SCENARIOS

    for share in SHARES:
        for name, scenario in SCENARIOS.items():
            report = explore(scenario, schedules=round(share * scenario.schedules), shrink=False)
            if report.failure is not None:
                return Catch(name, report.schedules, report.failure.violation.invariant)
    return None


def _plant(fault: Fault) -> None:
    source = fault.planted()
    module = "portalspace.actors." + fault.file.removesuffix(".py").replace("/", ".")
    loader = importlib.machinery.SourceFileLoader
    get_code = loader.get_code

    def get_faulty_code(self, name):
        return compile(source, self.path, "exec") if name == module else get_code(self, name)

    loader.get_code = get_faulty_code


@click.command(help=__doc__, epilog='Example: python -m benchmarks.mutation "a delete"')
@click.argument("words", nargs=-1)
def main(words: tuple[str, ...]) -> None:
    faults = [each for each in load() if not words or any(word in each.name for word in words)]
    caught = 0
    for fault in faults:
        catch = search_with(fault)
        caught += catch is not None
        verdict = "MISSED" if catch is None else "{}, schedule {}: {}".format(*catch)
        click.echo(f"{fault.name:68} {verdict}")
    click.echo(f"{caught} of {len(faults)} caught")
    if caught < len(faults):
        raise SystemExit(1)


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.mutation")
