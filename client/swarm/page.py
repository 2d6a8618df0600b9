"""A report as one HTML file, which has no script and fetches nothing."""

import html
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources

import attrs

from portalspace.runtime.text import printable
from portalspace.swarm import wording
from portalspace.swarm.measurements import ACTIONS
from portalspace.swarm.plots import Points, plot
from portalspace.swarm.report import Report

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_ANSWERED_AT_ONCE_MS = 500
"""Actions that are quicker than this get a plot apart from those that include a walk."""


def render_page(report: Report) -> str:
    title = _text(wording.describe_workload(report))
    verdict = "passed" if report.passed else "interrupted" if report.interrupted else "failed"
    style = resources.files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    problems = [*filter(None, [report.error]), *wording.describe_failures(report)]
    figures = wording.headline_figures(report)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="portalspace swarm, report version {report.version}">
<title>{title}</title>
<style>{style}</style>
<header>
<div><p class="brand">portalspace swarm</p><h1>{title}</h1>
<p>{_text(report.started_at)} &middot; {_text(wording.describe_progress(report))}</p></div>
<strong class="{verdict}">{verdict}</strong>
</header>
{"".join(f'<p class="note failed">{_text(problem)}</p>' for problem in problems)}
{"".join(f'<p class="note warning">{_text(warning)}</p>' for warning in report.warnings)}
<dl>{"".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in figures.items())}</dl>
{_table("Latency", wording.LATENCY_HEADINGS, wording.latency_rows(report))}
<h2>Over time <small>The ramp is shaded.</small></h2>
<div class="pair">{"".join(_plots(report))}</div>
{_table("Errors", ("error", "times"), report.errors.items())}
<div class="pair">{"".join(_details(report))}</div>
</html>
"""


def _plots(report: Report) -> Iterator[str]:
    def field(name: str) -> Points:
        return [(moment.seconds, getattr(moment, name)) for moment in report.timeline]

    def p99(*names: str) -> dict[str, Points]:
        return {
            name: [(at.seconds, at.p99_ms[name]) for at in report.timeline if name in at.p99_ms]
            for name in names
        }

    actions = [name for name in report.latency_ms if name in ACTIONS]
    quick = [name for name in actions if report.latency_ms[name].p50 < _ANSWERED_AT_ONCE_MS]
    slow = [name for name in actions if name not in quick]
    plots = {
        "Clients": {"in the world": field("in_world"), "drops so far": field("drops")},
        "Getting in, p99 in ms": p99("login", "create_character", "enter_world"),
        "Echo, p99 in ms": p99("echo"),
        "The generator's own lateness, p99 in ms": p99("timers", "messages"),
        "Quick actions, p99 in ms": p99(*quick),
        "Long actions, p99 in ms": p99(*slow),
        "The generator's CPU, % of a core": {"all workers": field("core_percent")},
        "The generator's memory, MiB": {"all workers": field("rss_mib")},
    }
    seconds = report.ramp_seconds + report.held_seconds
    for title, series in plots.items():
        yield plot(title, series, seconds, report.ramp_seconds)


def _details(report: Report) -> Iterator[str]:
    checks = [
        (
            check.figure,
            wording.number(check.value),
            f"{check.limit:g}",
            "yes" if check.passed else "no",
        )
        for check in report.checks
    ]
    traffic = [(name, f"{count:,}") for name, count in attrs.asdict(report.traffic).items()]
    settings = [item for item in attrs.asdict(report.plan).items() if item[1] is not None]
    yield (
        f"<div>{_table('Thresholds', ('figure', 'value', 'limit', 'passed'), checks)}"
        f"{_table('Traffic', ('of all clients', 'count'), traffic)}</div>"
    )
    yield f"<div>{_table('Settings', ('option', 'value'), settings)}</div>"


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    body = "".join(_row("td", row) for row in rows)
    return f"<h2>{title}</h2><table>{_row('th', headings)}{body}</table>" if body else ""


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>\n"


def _text(value: object) -> str:
    return html.escape(printable(str(value)))
