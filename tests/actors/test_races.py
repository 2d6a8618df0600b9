"""Each race as explicit delivery sequences, with its interference at every point of them.

The interference reaches its owner at once, and the older work then runs on for as long as it can.
"""

import pytest

from portalspace.actors.directory.slot import BodyKind
from portalspace.actors.events.entities import Arrived, PlacementFailed, Removed
from portalspace.actors.hosts.host import Host
from portalspace.actors.publication.actor import ControllerPhase
from portalspace.actors.snapshot import Phase
from portalspace.testing.scenarios import races
from portalspace.testing.scenarios.faulty import FaultyScreen
from portalspace.testing.scenarios.script import NEARBY, PLAYER, RAT, THERE
from tests.actors.orderings import INBOUND, PLACEMENT, PUBLICATION, ByHand, up_to, varied

FENCE = ("directory", "set_position", "publication", "movement", "character")
CHECKED = ("CommitBody", "DispatchCollisions", "FinalCommit")
ANNOUNCE = ("session", "directory", "Announce")
RESET = ("session", "directory", "Reset")


def at_every_point_of(sequence):
    names = [f"before {name}" for _, _, name in sequence] + ["after all"]
    splits = [(sequence[:point], sequence[point:]) for point in range(len(names))]
    return pytest.mark.parametrize(("done", "rest"), splits, ids=names)


def ahead(name, steps):
    return any(step[2] == name for step in steps)


def next_check(rest, reason):
    """The Directory rejects the first step to reach it. After the final commit there is none."""
    return [(name, reason) for _, _, name in rest if name in CHECKED][:1]


def race(scenario, done, interference, rest, *, opening=None, path=(INBOUND,)):
    hand = ByHand(scenario)
    if opening:
        hand.land(opening)
    hand.deliver(INBOUND, *done).land(interference).deliver(*path)
    return hand.deliver_while_waiting(rest)


@at_every_point_of(PUBLICATION)
def test_nested_construction(done, rest):
    path = [("rival", "publication", "Prepare")]
    hand = race(races.NestedConstruction, done, "a rival prepares", rest, path=path)

    assert hand.finish().placements == ("first entry",)
    phase = "preparing"
    for step, reached in (("Seal", "sealed"), ("Evaluate", "dormant"), ("Activate", "published")):
        phase = reached if ahead(step, done) else phase
    assert hand.rejections("publication") == [("Prepare", f"another controller is {phase}")]
    # If the rival came first, it is the real operation that is refused and made again.
    assert hand.times_of("Place") == ([0, 0.05] if ahead("Prepare", rest) else [0])
    assert hand.actors.publication.slot.phase is ControllerPhase.PUBLISHED


@at_every_point_of(PLACEMENT)
def test_reentrant_set_position(done, rest):
    scenario, opening = races.ReentrantSetPosition, "the player teleports"
    hand = race(scenario, done, "it teleports again", rest, opening=opening)

    assert hand.finish().placements.count("teleport") == 1 + ahead("FinalCommit", done)
    assert hand.rejections("directory") == next_check(rest, "position_authority moved from 2 to 3")


@at_every_point_of(PUBLICATION)
def test_reentrant_set_position_by_a_host_that_reacts(done, rest):
    path = [
        ("directory", "character", "Changed"),
        ("character", "reacting_host", "Receipt"),
        ("reacting_host", "character", "Perform"),
        ("character", "directory", "Steer"),
    ]
    hand = ByHand(races.ReentrantSetPosition).land("the player is reborn")
    hand.deliver(INBOUND, ("directory", "set_position", "Withdraw"))
    hand.deliver(("set_position", "publication", "Retire"), *done)
    hand.land("the host reacts").deliver(*path).deliver_while_waiting(rest)

    older = ("first entry",) if ahead("FinalCommit", done) else ()
    assert hand.finish().placements == ("first entry", *older, "host")
    assert hand.rejections("directory") == next_check(rest, "position_authority moved from 1 to 2")
    assert hand.actors.movement.space.player.position.distance_to(NEARBY) < 0.01


@at_every_point_of(PUBLICATION)
def test_a_projectile_bind_never_gets_the_players_slot(done, rest):
    scenario, opening = races.RemoteProjectileBinding, "the player appears"
    ending = race(scenario, done, "the player is launched", rest, opening=opening).finish()

    refusal = "a projectile bind conflicts with the local player's publication"
    assert (ending.placements, ending.rejections) == (("first entry",), {("SetState", refusal)})


@at_every_point_of(PLACEMENT)
def test_a_publication_ends_a_remote_bind(done, rest):
    scenario, opening = races.RemoteProjectileBinding, "a stranger appears"
    hand = race(scenario, done, "the stranger is the player", rest, opening=opening)

    assert len(hand.finish().placements) == 1 + ahead("FinalCommit", done)
    assert hand.rejections("directory") == next_check(rest, "identity_revision moved from 1 to 2")
    assert hand.actors.directory.table.player.slot.kind is BodyKind.PLAYER


@at_every_point_of(PLACEMENT)
def test_a_projectile_borrows_the_body_that_is_there(done, rest):
    scenario, opening = races.RemoteProjectileBinding, "an arrow appears"
    hand = race(scenario, done, "the arrow is launched", rest, opening=opening)

    correction = ("projectile correction",) if ahead("FinalCommit", done) else ()
    assert hand.finish().placements == ("first entry", *correction)
    assert hand.rejections("directory") == next_check(rest, "body_epoch moved from 1 to 2")
    assert len(hand.times_of("Grant")) == 1


@at_every_point_of(PUBLICATION)
def test_delete_reincarnate_of_the_player(done, rest):
    scenario, opening = races.DeleteReincarnate, "the player appears"
    hand = race(scenario, done, "the player is reborn", rest, opening=opening)

    assert len(hand.finish().placements) == 1 + ahead("FinalCommit", done)
    assert hand.rejections("directory") == next_check(rest, "incarnation moved from 1 to 2")
    assert hand.actors.publication.slot.mover.incarnation == 2
    assert sum(isinstance(event, Arrived) for event in hand.scenario.events) == 1


@at_every_point_of(PLACEMENT)
def test_delete_of_another_entity(done, rest):
    hand = race(races.DeleteReincarnate, done, "the rat is deleted", rest, opening="a rat appears")

    assert len(hand.finish().placements) == ahead("FinalCommit", done)
    assert hand.rejections("directory") == next_check(rest, "incarnation moved from 1 to 0")
    assert isinstance(hand.scenario.events[-1], Removed)
    assert not hand.actors.movement.bodies


@at_every_point_of(PLACEMENT)
def test_delete_and_create_under_the_same_instance(done, rest):
    scenario, again = races.DeleteReincarnate, "another rat takes its GUID"
    hand = race(scenario, done, again, rest, opening="a rat appears", path=(INBOUND, INBOUND))

    assert len(hand.finish().placements) == 1 + ahead("FinalCommit", done)
    assert hand.rejections("directory") == next_check(rest, "incarnation moved from 1 to 2")
    assert hand.actors.movement.space.get(RAT).incarnation == 2


@at_every_point_of(PUBLICATION)
def test_owner_replacement(done, rest):
    hand = race(races.OwnerReplacement, done, "reconnect", rest, path=(ANNOUNCE, RESET))

    assert len(hand.finish().placements) == 1 + ahead("FinalCommit", done)
    steps = [each for each in hand.rejections("directory") if each[0] in CHECKED]
    assert steps == next_check(rest, "generation moved from 1 to 2")
    assert (
        hand.actors.publication.slot.authority["generation"] == hand.actors.session.life.generation
    )


@at_every_point_of(PUBLICATION)
@pytest.mark.parametrize(
    ("opening", "change"),
    [
        ("the player appears", "it freezes"),
        ("the player appears", "a teleport is announced"),
        ("the player appears frozen", "it thaws"),
    ],
)
def test_clock_epoch(done, rest, opening, change):
    hand = race(races.ClockEpoch, done, change, rest, opening=opening)

    assert hand.finish().placements == ("first entry",)
    assert hand.rejections("directory") == next_check(rest, "clock_epoch moved from 1 to 2")
    assert hand.times_of("Place") == ([0, 0.05] if ahead("FinalCommit", rest) else [0])


@at_every_point_of(PUBLICATION)
@pytest.mark.parametrize(("end", "phase"), [("stop", Phase.STOPPED), ("dispose", Phase.DISPOSED)])
def test_reset_dispose(done, rest, end, phase):
    """Here the whole fence overtakes the step that is on its way."""
    hand = ByHand(races.ResetDispose).deliver(INBOUND, *done)
    tenure = hand.actors.publication.slot
    hand.land(end).deliver(ANNOUNCE)
    for name in FENCE:
        hand.deliver(("session", name, "Reset"))
        hand.deliver_while_waiting([(name, "session", "Transmit")])
        hand.deliver((name, "session", "ResetDone"))

    assert hand.finish().phase is phase
    for _, receiver, message in rest[:1]:
        assert (message, "generation moved from 1 to 2") in hand.rejections(receiver)
    assert (tenure is not None) == ahead("Prepare", done)
    assert tenure is None or tenure.phase is ControllerPhase.RETIRED


@at_every_point_of(PUBLICATION)
@pytest.mark.parametrize(
    ("replacement", "moved", "kind"),
    [
        ("someone else is the player", "identity_revision", BodyKind.REMOTE),
        ("a teleport replaces it", "position_authority", BodyKind.PLAYER),
    ],
)
def test_rollback_after_replacement(done, rest, replacement, moved, kind):
    hand = race(races.RollbackAfterReplacement, done, replacement, rest)

    hand.finish()
    assert hand.rejections("directory") == next_check(rest, f"{moved} moved from 1 to 2")
    assert len(hand.times_of("DiscardBody")) == ahead("FinalCommit", rest)
    slot = hand.scenario.record(PLAYER).slot
    assert (slot.kind, slot.live) == (kind, True)


PROJECTION = [
    *up_to(PLACEMENT, "Committed"),
    ("directory", "character", "Changed"),
    ("character", "screen", "Receipt"),
    ("screen", "character", "Acknowledge"),
    ("directory", "character", "Changed"),
    ("character", "screen", "Receipt"),
    ("screen", "character", "Acknowledge"),
]


@at_every_point_of(PROJECTION)
@pytest.mark.parametrize(
    ("failure", "retries"),
    [
        ("the camera fails twice", [0.05]),
        ("the shadow fails twice", [0.05]),
        ("the shadow fails for good", [0.05, 0.15, 0.35, 0.75, 1.55]),
    ],
)
def test_late_graphical_failure(done, rest, failure, retries):
    scenario = varied(races.LateGraphicalFailure, host_types=(FaultyScreen, Host))
    hand = race(scenario, done, failure, rest, path=())

    ending = hand.finish()
    is_in_time = ahead("Receipt", rest)
    assert hand.times_of("RetryReceipt") == (retries if is_in_time else [])
    assert len(hand.times_of("Detached")) == (is_in_time and "for good" in failure)
    assert (len(hand.times_of("Place")), ending.rejections) == (1, set())
    assert {turn.time for turn in hand.trace.deliveries if turn.receiver == "host"} == {0}
    assert hand.scenario.hosts[1].snapshot.world.player.position.distance_to(THERE) < 0.01


@at_every_point_of(PUBLICATION)
@pytest.mark.parametrize(
    ("data", "read_before"), [("Setup", "Prepare"), ("terrain", "DispatchCollisions")]
)
def test_late_collision_failure(done, rest, data, read_before):
    failure = f"the {data} is unreadable for a moment"
    hand = race(races.LateCollisionFailure, done, failure, rest, path=())

    ending = hand.finish()
    assert (ending.placements, ending.rejections) == (("first entry",), set())
    assert hand.times_of("Resume") == ([0.05, 0.15] if ahead(read_before, rest) else [])


@at_every_point_of(up_to(PUBLICATION, "GroundPhase"))
def test_late_collision_failure_that_lasts(done, rest):
    failure = "the terrain is unreadable for good"
    hand = race(races.LateCollisionFailure, done, failure, rest, path=())

    assert hand.finish().placements == ("first entry failed",)
    (failed,) = (event for event in hand.scenario.events if isinstance(event, PlacementFailed))
    assert failed.reason == "the terrain cannot be read, as the scenario asked"
    assert hand.times_of("Ended") == [25]
    assert hand.actors.publication.slot is None
