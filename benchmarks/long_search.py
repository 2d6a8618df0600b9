"""Samples the wider built-in scenarios until so many distinct schedules are clean.

A tenth of them have a network. The wider a scenario is, the more CPU time it gets, and one is left
out once fewer than half of its schedules are new. Run it again with the same FOLDER to go on.
"""

from array import array
from pathlib import Path

import click

from benchmarks.progress import Progress
from portalspace.runtime.search import explore
from portalspace.testing.scenarios import SCENARIOS
from portalspace.testing.scenarios.online import Online
from portalspace.testing.scenarios.races import RACES

NETWORK_SHARE = 0.1
WIDTHS = {"combined-races": 3, "session-lifecycle": 3, "full-client": 8, "actions": 4}
ONLINE = [name for name, scenario in SCENARIOS.items() if issubclass(scenario, Online)]
OFFLINE = [name for name in SCENARIOS if name not in ONLINE and name not in RACES]


class LongSearch:
    def __init__(self, folder: Path) -> None:
        self.folder, self.progress = folder, Progress(folder)
        self.seen = {name: set(self._load(name)) for name in SCENARIOS}

    def distinct(self, names=SCENARIOS) -> int:
        return sum(len(self.seen[name]) for name in names)

    def next_scenario(self) -> str:
        group = ONLINE if self.distinct(ONLINE) < NETWORK_SHARE * self.distinct() else OFFLINE

        def share_used(name: str) -> float:
            return self.progress.get(name, "cpu_seconds") / WIDTHS.get(name, 1)

        fruitful = [name for name in group if not self.progress.get(name, "stale_chunks")]
        return min(fruitful or group, key=share_used)

    def run_chunk(self, name: str, schedules: int) -> None:
        seed = int(self.progress.get(name, "chunks")) + 1
        report = explore(SCENARIOS[name], schedules=schedules, seed=seed, name=name)
        if report.failure is not None:
            file = self.folder / f"{name}-{seed}.schedule.json"
            report.failure.schedule.save(file)
            click.echo(f"{file}: {report.failure.violation}")
            self.progress.add(name, chunks=1, violations=1, cpu_seconds=report.cpu_seconds)
        else:
            new = report.orderings - self.seen[name]
            self.seen[name] |= new
            with self._file(name).open("ab") as file:
                array("Q", new).tofile(file)
            self.progress.add(
                name,
                chunks=1,
                stale_chunks=len(new) < report.schedules / 2,
                schedules=report.schedules,
                distinct=len(new),
                cpu_seconds=report.cpu_seconds,
            )
        self.progress.save()

    def _file(self, name: str) -> Path:
        return self.folder / f"{name}.orderings"

    def _load(self, name: str) -> array:
        return array("Q", self._file(name).read_bytes() if self._file(name).exists() else b"")


@click.command(help=__doc__, epilog="Example: python -m benchmarks.long_search search/")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--distinct", "target", type=click.IntRange(1), default=1_000_000, show_default=True)
def main(folder: Path, target: int) -> None:
    search = LongSearch(folder)
    while search.distinct() < target or search.distinct(ONLINE) < NETWORK_SHARE * target:
        name = search.next_scenario()
        search.run_chunk(name, min(target, 300 if name in ONLINE else 2_000))
        click.echo(f"{search.distinct():,} distinct, {search.distinct(ONLINE):,} with a network")
    if broken := [name for name in SCENARIOS if search.progress.get(name, "violations")]:
        raise click.ClickException(f"an invariant broke in {', '.join(broken)}; see {folder}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.long_search")
