"""A report as one HTML file, which has no script and fetches nothing."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import resources

import attrs

from portalspace.runtime.text import printable
from portalspace.swarm import terms, wording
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
    stalls = [
        (stall.cause, f"{stall.start:.1f}", f"{stall.seconds:.1f}") for stall in report.stalls
    ]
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
<dl>{"".join(map(_headline, figures, figures.values()))}</dl>
{_table("Stalls", terms.STALLS, ("cause", "from second", "for seconds"), stalls)}
{_table("Latency", terms.LATENCY, wording.LATENCY_HEADINGS, wording.latency_rows(report), _latency)}
<h2>Over time</h2><p class="about">{terms.TIMELINE}</p>
<div class="pair">{"".join(_plots(report))}</div>
{_table("Errors", terms.ERRORS, ("error", "times"), report.errors.items())}
<div class="pair">{"".join(_details(report))}</div>
</html>
"""


def _headline(name: str, value: str) -> str:
    return f"<div><dt>{name}</dt><dd>{value}<small>{terms.HEADLINES[name]}</small></dd></div>"


def _latency(name: str) -> str:
    return terms.LATENCIES.get(name, terms.ACTION)


def _figure(figure: str) -> str:
    name, _, statistic = figure.partition(".")
    if not statistic:
        return terms.FIGURES[figure]
    return f"{_latency('own timer lateness' if name == 'lateness' else name)}, in ms."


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
    plots = (
        ("Clients", "A drop is a session that was lost.",
         {"in the world": field("in_world"), "drops so far": field("drops")}),
        ("Getting in, p99 in ms", "The stages of the logins that ended in each second.",
         p99("login", "create_character", "enter_world")),
        ("Echo, p99 in ms", "How long the server took to answer a ping.", p99("echo")),
        ("The generator's own lateness, p99 in ms",
         "How far behind its own work the generator ran.", p99("timers", "messages")),
        ("Quick actions, p99 in ms", "Those that mostly take under half a second.", p99(*quick)),
        ("Long actions, p99 in ms", "These include a walk, a fight or an animation.", p99(*slow)),
        ("The generator's CPU, % of a core", "Each worker process can use one core.",
         {"all workers": field("core_percent")}),
        ("The generator's memory, MiB", "Resident memory.", {"all workers": field("rss_mib")}),
    )  # fmt: skip
    for title, note, series in plots:
        yield plot(title, note, series, report)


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
    headings = "figure", "value", "limit", "passed"
    yield (
        f"<div>{_table('Thresholds', terms.THRESHOLDS, headings, checks, _figure)}"
        f"{_table('Traffic', terms.TRAFFIC, ('of all clients', 'count'), traffic)}</div>"
    )
    yield f"<div>{_table('Settings', terms.SETTINGS, ('option', 'value'), settings)}</div>"


def _table(
    title: str,
    about: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    explain: Callable[[str], str] | None = None,
) -> str:
    """`explain` gives the meaning of a row's name."""

    def line(name: object, *values: object) -> str:
        meaning = f"<small>{_text(explain(str(name)))}</small>" if explain else ""
        cells = "".join(f"<td>{_text(value)}</td>" for value in values)
        return f"<tr><td>{_text(name)}{meaning}</td>{cells}</tr>\n"

    body = "".join(line(*row) for row in rows)
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    table = f'<table class="{title.lower()}"><tr>{head}</tr>{body}</table>'
    return f'<h2>{title}</h2><p class="about">{_text(about)}</p>{table}' if body else ""


def _text(value: object) -> str:
    return html.escape(printable(str(value)))
