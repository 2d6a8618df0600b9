"""A report in the terminal: a table that follows the run, and the same table at its end."""

import contextlib
import itertools
from collections.abc import Callable, Iterator

from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from portalspace.runtime.text import printable
from portalspace.swarm import wording
from portalspace.swarm.report import Report

_ERRORS_SHOWN = 5


@contextlib.contextmanager
def live_table() -> Iterator[Callable[[Report], None]]:
    """On standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda report: None
        return
    with Live(console=console, auto_refresh=False, transient=True) as live:
        yield lambda report: live.update(render(report), refresh=True)


def print_report(report: Report) -> None:
    console = Console()
    console.print(render(report))
    for failure in wording.describe_failures(report):
        console.print(_text(failure, "bold red"))
    if report.passed:
        console.print(_text("Passed.", "bold green"))


def render(report: Report) -> Group:
    figures = wording.headline_figures(report)
    headline = Table(*figures, box=None, pad_edge=False)
    headline.add_row(*figures.values())
    name, *numbers = wording.LATENCY_HEADINGS
    latencies = Table(
        name, *(Column(each, justify="right") for each in numbers), box=None, pad_edge=False
    )
    for row in wording.latency_rows(report):
        latencies.add_row(*row)
    errors = itertools.islice(report.errors.items(), _ERRORS_SHOWN)
    return Group(
        _text(f"{wording.describe_workload(report)}. {wording.describe_progress(report)}.", "bold"),
        "",
        headline,
        "",
        latencies,
        "",
        *(_text(f"{count:>6,} x {error}") for error, count in errors),
        *(_text(warning, "yellow") for warning in report.warnings),
    )


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
