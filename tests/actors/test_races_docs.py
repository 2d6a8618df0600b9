"""Plays the manual's sequence diagrams against the actors."""

import re

import pytest

from portalspace.runtime.search.playback import oldest
from portalspace.runtime.search.run import entry_of
from portalspace.testing.scenarios import SCENARIOS
from portalspace.testing.scenarios.races import RACES
from tests import checkout
from tests.actors.orderings import ByHand

PAGE = checkout.page("transaction")
DIAGRAMS = re.findall(r"sequenceDiagram\n +%% (\S+)\n(.*?)```", PAGE, re.DOTALL)
ARROW = re.compile(r"(\w+)-(?:>>|x)(\w+): (\w+)(?: \((.+)\))?")


def test_the_manual_has_every_scenario_and_draws_every_race():
    assert [name for name in SCENARIOS if name not in PAGE + checkout.page("scenarios")] == []
    assert {name for name, _ in DIAGRAMS} == set(RACES)
    assert len(DIAGRAMS) == PAGE.count("```mermaid")


@pytest.mark.parametrize(("name", "diagram"), DIAGRAMS, ids=[name for name, _ in DIAGRAMS])
def test_a_diagram_is_a_real_schedule(name, diagram):
    hand = ByHand(RACES[name])
    lines = [line.strip() for line in diagram.splitlines()]
    for number, line in enumerate(lines):
        if line.startswith("Note"):
            hand.land(line.partition(": ")[2])
            continue
        *step, cause = ARROW.fullmatch(line).groups()
        catch_up(hand, tuple(step), lines[number + 1 :])
        hand.deliver(tuple(step))
        rejected = hand.trace.deliveries[-1].rejected
        assert (rejected and rejected.partition(" moved")[0]) == cause
        assert ("-x" in line) == bool(cause)
    hand.finish()


def catch_up(hand, step, later_lines):
    """Takes the steps that the diagram leaves out, and if it can, none that it draws later."""
    later = {arrow.groups()[:3] for arrow in map(ARROW.fullmatch, later_lines) if arrow}
    while step not in [entry_of(move)[1:] for move in hand.run.moves()[0]]:
        assert not hand.run.over, f"{step} never comes"
        ready = hand.run.moves()[0]
        hand.take(oldest([move for move in ready if entry_of(move)[1:] not in later] or ready))
