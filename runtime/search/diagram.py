"""Draws steps as a sequence diagram: in ASCII, which survives any terminal or log, or Mermaid."""

import re
from collections.abc import Sequence

from portalspace.runtime.authority import Authority
from portalspace.runtime.search.step import Race, Step
from portalspace.runtime.search.violations import Violation
from portalspace.runtime.text import printable

ROWS_SHOWN = 80
"""The terminal shows the end of a longer schedule."""

_LANE = 4
_MARGIN = 6


def terminal(
    scenario: str, steps: Sequence[Step], violation: Violation | None, race: Race | None = None
) -> str:
    count = f"{len(steps):,} step{'' if len(steps) == 1 else 's'}"
    if violation is None:
        lines = [f"{scenario}: every invariant holds through {count}"]
    else:
        lines = [f"{scenario}: broken after {count}: {violation.invariant}"]
        lines += [f"  {line}" for line in violation.detail.splitlines()]
    shown = steps[-ROWS_SHOWN:]
    lanes = _lanes(shown)
    lifelines = "|".ljust(_LANE) * len(lanes)
    lines += [""] if shown else []
    lines += [" " * _MARGIN + lifelines[: _LANE * at] + name for name, at in lanes.items()]
    if hidden := len(steps) - len(shown):
        lines.append(f"{'':{_MARGIN}}{lifelines}({hidden:,} earlier steps)")
    for step in shown:
        start, mark = _arrow(step, lanes)
        row = lifelines[:start] + mark + lifelines[start + len(mark) :]
        lines.append(f"{step.number:>{_MARGIN - 2}}  {row}{_label(step)}{_role(step, race)}")
    if race is not None:
        lines += [
            "",
            f"The race is at step {race.delivered.number}; the other order passes.",
        ]
        lines += [f"  {heading + ':':14}{words}" for heading, words in race.rows()]
    return "\n".join(map(printable, lines))


def mermaid(steps: Sequence[Step], violation: Violation | None, race: Race | None = None) -> str:
    lanes = _lanes(steps) or {"scenario": 0}
    everyone = f"Note over a0,a{len(lanes) - 1}"
    lines = [f"participant a{at} as {_escaped(name)}" for name, at in lanes.items()]
    for step in steps:
        if not step.receiver:
            shape = everyone
        elif step.kind in ("fault", "resume"):
            shape = f"Note over a{lanes[step.receiver]}"
        else:
            arrow = "-x" if step.rejected or step.failed else "->>"
            shape = f"a{lanes[step.sender]}{arrow}a{lanes[step.receiver]}"
        lines.append(f"{shape}: {step.number}. {_escaped(_label(step) + _role(step, race))}")
    if violation is not None:
        lines.append(f"{everyone}: broken, {_escaped(violation.invariant)}")
    return "\n    ".join(["sequenceDiagram", *lines])


def _role(step: Step, race: Race | None) -> str:
    if race is None:
        return ""
    roles = {race.overtaken.number: "overtaken", race.delivered.number: "too soon"}
    return f"  ({roles[step.number]})" if step.number in roles else ""


def _lanes(steps: Sequence[Step]) -> dict[str, int]:
    lanes: dict[str, int] = {}
    for step in steps:
        for name in (step.sender if step.receiver and step.kind != "fault" else "", step.receiver):
            if name:
                lanes.setdefault(name, len(lanes))
    return lanes


def _arrow(step: Step, lanes: dict[str, int]) -> tuple[int, str]:
    """The column at which the step's mark starts, and the mark."""
    if not step.receiver:
        return 0, ("!" if step.kind == "fault" else ":").ljust(_LANE) * len(lanes)
    to = lanes[step.receiver] * _LANE
    if step.kind in ("fault", "resume"):
        return to, "!" if step.kind == "fault" else "*"
    origin = lanes[step.sender] * _LANE
    head = "x" if step.rejected or step.failed else ">" if origin < to else "<"
    shaft = "-" * (abs(to - origin) - 2)
    if origin < to:
        return origin, f"+{shaft}{head}"
    return (to + 1, f"{head}{shaft}+") if to < origin else (to, f"+{head}'")


def _label(step: Step) -> str:
    lead = {
        "timer": "timer",
        "fault": f"FAULT {step.sender}",
        "wait": f"(time passes to {step.time:.3f} s)",
        "delay": f"(messages are held up until {step.time:.3f} s)",
        "resume": "runs on",
        "end": "(all is quiet, and faults stop)",
    }
    parts = [
        lead.get(step.kind),
        step.kind != "delay" and (step.text or step.message),
        step.authority and f"[{Authority(step.authority)}]",
        step.rejected and f"REJECTED, {step.rejected}",
        step.failed and f"RAISED {step.failed}",
    ]
    return " ".join(str(part) for part in parts if part)


def _escaped(text: str) -> str:
    return re.sub(r"[^\w ()\[\]=,.'-]", lambda match: f"#{ord(match[0])};", text)
