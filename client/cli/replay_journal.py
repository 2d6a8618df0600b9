"""`portalspace replay`, for a journal."""

import re

import attrs
import click

from portalspace.api.replay import Replay
from portalspace.cli.output import complain, print_json, say
from portalspace.hosting.journal.player import JournalPlayer
from portalspace.runtime.search import diagram

STEPS_DRAWN = 10_000
DIVERGED = 1
"""The exit code, as for a search that finds a violation."""


def parse_stretch(context: object, option: object, text: str | None) -> range | None:
    """FROM:TO, in steps, both included."""
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*([0-9]{1,12})\s*:\s*([0-9]{1,12})\s*", text)):
        raise click.BadParameter("write the first and last step, as in 100:180")
    stretch = range(int(found[1]), int(found[2]) + 1)
    if not 0 < len(stretch) <= STEPS_DRAWN:
        raise click.BadParameter(f"a diagram has from 1 to {STEPS_DRAWN:,} steps")
    return stretch


def player_of(played: Replay) -> JournalPlayer:
    assert isinstance(played._player, JournalPlayer)
    return played._player


def report(played: Replay, *, as_json: bool) -> int:
    """Returns the exit code."""
    player, divergence = player_of(played), played.divergence
    header, steps = player.header, player.rerun.steps
    if as_json:
        print_json(
            {
                "account": header.account,
                "started": header.started,
                "release": header.release,
                "seconds": played.time,
                "steps": steps,
                "digest": played.client.digest,
                "divergence": divergence and attrs.asdict(divergence),
                "warnings": played.warnings,
                "diagram": [attrs.asdict(step) for step in player.diagram],
            }
        )
    else:
        _draw(player)
        say(f"Played {played.time:,.1f} s of {header.account}, from {header.started}.")
        say(f"It has {steps:,} steps, and the digest {played.client.digest}.")
    if divergence is not None:
        complain(f"{divergence} (recorded by portalspace {header.release})")
    return DIVERGED if divergence else 0


def _draw(player: JournalPlayer) -> None:
    """A page at a time, each under its own column heads."""
    if player.drawn and not player.diagram:
        complain("warning: there is nothing to draw, since the replay did not follow those steps")
    for first in range(0, len(player.diagram), diagram.ROWS_SHOWN):
        page = player.diagram[first : first + diagram.ROWS_SHOWN]
        say(f"From {page[0].time:.3f} s to {page[-1].time:.3f} s:")
        for line in diagram.terminal("", page, None).splitlines()[1:]:
            say(line)
        say()
