"""`portalspace explore`: searches orderings of messages for a broken invariant."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs
import click
import trio

import portalspace
from portalspace.actors.errors import ConfigError
from portalspace.cli import findings
from portalspace.cli.common import Number, json_option, run_until_stopped
from portalspace.cli.explore_names import (
    blamed_on,
    built_in,
    find_scenario,
    is_users,
    parse_parameter,
    spelled,
    summary_of,
)
from portalspace.cli.output import complain, print_json, say
from portalspace.cli.replay_saved_run import replay_saved_run
from portalspace.hosting.paths import user_path
from portalspace.runtime import search
from portalspace.runtime.search.batches import Workers
from portalspace.runtime.search.explorer import STRATEGIES, schedule_limit
from portalspace.runtime.search.run import Subject, subject_of
from portalspace.runtime.search.saving import is_within_reach
from portalspace.testing.saved_run import load_run

MOST_JOBS = 61
"""Windows can wait on no more processes."""


@click.command(
    epilog="Example: portalspace explore delete-reincarnate --strategy exhaustive",
    short_help="Search message orderings for a broken invariant.",
)
@click.argument("names", nargs=-1, metavar="[SCENARIO]...")
@click.option("--list", "listing", is_flag=True, help="Name the scenarios, and stop.")
@click.option(
    "--strategy",
    type=click.Choice(STRATEGIES, case_sensitive=False),
    default="pct",
    show_default=True,
    help="Sample orderings evenly, sample them by priority, or try all that can differ.",
)
@click.option(
    "--schedules",
    type=click.IntRange(min=1),
    metavar="N",
    help="At most this many for each scenario.  [default: the scenario's own]",
)
@click.option(
    "--seconds",
    type=Number(0, min_open=True),
    metavar="S",
    help="Search for this long, shared among the scenarios.",
)
@click.option("--seed", type=int, default=0, help="One seed gives one search.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="A parameter of the scenario, as JSON or plain text. It may be repeated.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MOST_JOBS),
    default=1,
    metavar="N",
    help="Processes that sample. They do not change the result.",
)
@click.option(
    "--save",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Where a failing schedule is written.  [default: here]",
)
@click.option("--replay", "file", metavar="FILE", help="Repeat a saved failure, and draw it.")
@click.option("--mermaid", is_flag=True, help="Draw in Mermaid.")
@click.option("--view", is_flag=True, help="With --replay, step through it in the browser.")
@json_option
def explore(
    names: Sequence[str],
    listing: bool,
    strategy: str,
    schedules: int | None,
    seconds: float | None,
    seed: int,
    settings: Sequence[str],
    jobs: int,
    folder: Path,
    file: str | None,
    mermaid: bool,
    view: bool,
    as_json: bool,
) -> int:
    """Searches the orders in which messages can arrive for one that breaks an invariant.

    A SCENARIO is a built-in name or your own FILE.py:NAME, where NAME is a Scenario or a function
    that starts pykka actors. With none, all built-in ones run. A failure is shrunk, saved and
    drawn, and the exit code is 1.
    """
    parameters = dict(map(parse_parameter, settings))
    if file is not None:
        return _replay(file, names, parameters, mermaid, view, as_json)
    if view:
        raise click.UsageError("--view shows a saved schedule, so it needs --replay FILE.")
    with contextlib.redirect_stdout(sys.stderr):
        scenarios = {name: find_scenario(name) for name in map(spelled, names)} or built_in()
    if listing:
        _list(scenarios, as_json)
        return 0
    reports: list[search.Report] = []
    with (
        contextlib.suppress(KeyboardInterrupt),
        Workers(jobs, find_scenario) if jobs > 1 else contextlib.nullcontext() as workers,
    ):
        for report in _Survey(strategy, schedules, seconds, seed, parameters, workers).of(
            scenarios
        ):
            reports.append(report)
    files = {each.name: findings.save(each.failure, folder) for each in reports if each.failure}
    if as_json:
        print_json(findings.search_as_json(reports, files, mermaid))
    else:
        findings.print_search(reports, files, mermaid)
    if len(reports) < len(scenarios):
        complain(f"Interrupted after {len(reports)} of {len(scenarios)} scenarios.")
        if not files:
            raise click.Abort
    return 1 if files else 0


@attrs.frozen
class _Survey:
    strategy: str
    schedules: int | None
    seconds: float | None
    seed: int
    parameters: Mapping[str, object]
    workers: Workers | None

    def of(self, scenarios: Mapping[str, Subject]) -> Iterator[search.Report]:
        began = time.monotonic()
        for done, (name, scenario) in enumerate(scenarios.items()):
            share = None
            if self.seconds is not None:
                share = (began + self.seconds - time.monotonic()) / (len(scenarios) - done)
            with blamed_on(name):
                subject = subject_of(scenario, self.parameters)
            limit = schedule_limit(subject, self.strategy, self.schedules, share)
            title = f"{done + 1}/{len(scenarios)} {name}"
            with _progress_bar(title, limit) as progress, blamed_on(name), _unprinted():
                report = search.explore(
                    subject,
                    self.strategy,
                    schedules=limit,
                    seconds=share,
                    seed=self.seed,
                    name=name,
                    progress=progress,
                    workers=self.workers,
                )
            yield report


def _replay(
    file: str,
    names: Sequence[str],
    parameters: Mapping[str, object],
    mermaid: bool,
    view: bool,
    as_json: bool,
) -> int:
    if len(names) > 1:
        raise click.UsageError("--replay takes at most one scenario.")
    began = time.process_time()
    saved = load_run(file)
    playback = replay_saved_run(file, saved) if saved else _repeat(file, names, parameters)
    if as_json:
        print_json(findings.replay_as_json(playback, mermaid, time.process_time() - began))
    else:
        findings.draw(playback, mermaid)
    if view:
        run_until_stopped(lambda: _watch(playback))
    return 1 if playback.violation else 0


def _repeat(file: str, names: Sequence[str], parameters: Mapping[str, object]) -> search.Playback:
    """A name, if given, stands in for the file's own, as when a scenario has moved."""
    try:
        schedule = search.Schedule.load(file)
    except search.BadSchedule as error:
        raise ConfigError(str(error)) from error
    name = spelled(names[0] if names else schedule.scenario)
    if not names and not is_users(name) and name not in built_in():
        raise ConfigError(
            f"{file} is for the unknown scenario {name!r:.80}; name it as FILE.py:NAME"
        )
    if not names and not is_within_reach(user_path(name.rpartition(":")[0].strip())):
        raise ConfigError(
            f"{file} would run {name!r:.200}, which is outside the current folder. If you trust "
            "that file, name it on the command line"
        )
    with blamed_on(file), contextlib.redirect_stdout(sys.stderr):
        subject = subject_of(find_scenario(name), parameters)
        with _unprinted():
            return search.replay(subject, attrs.evolve(schedule, scenario=name))


async def _watch(playback: search.Playback) -> None:
    async with portalspace.view(playback) as viewer:
        complain(f"Step through it at {viewer.url}  (Ctrl-C stops)")
        await trio.sleep_forever()


def _list(scenarios: Mapping[str, Subject], as_json: bool) -> None:
    rows = [(name, summary_of(scenario)) for name, scenario in scenarios.items()]
    if as_json:
        print_json({"scenarios": [{"name": name, "summary": summary} for name, summary in rows]})
    else:
        width = max(map(len, scenarios))
        for name, summary in rows:
            say(f"{name:{width}}  {summary}")


@contextlib.contextmanager
def _unprinted() -> Iterator[None]:
    """What a program prints would come once for every schedule, so it is thrown away."""
    with Path(os.devnull).open("w", encoding="utf-8") as sink, contextlib.redirect_stdout(sink):
        yield


@contextlib.contextmanager
def _progress_bar(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda schedules: None
        return
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda schedules: bar.update(task, completed=schedules)
