"""What the actors must agree on once all is quiet. Until then, some have yet to hear."""

from portalspace.actors.publication.actor import ControllerPhase
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.client_actors import ClientActors

NOTHING_REMAINS = "after teardown nothing remains"
ONE_GENERATION = "all actors are in the Session's generation"
SETTLED = "no placement is left half done"
SAME_BODIES = "Movement runs exactly the records' bodies"
SAME_CONTROLLER = "the controller is that of the player's present body"
CLOCKS_RUN = "a placed body's clock runs"
TRADE_ENDS = "nothing is kept in sight for a trade that has ended"
SAME_WORLD = "the hosts' snapshot is the Directory's"


def check_nothing_remains(actors: ClientActors) -> None:
    life, directory, snapshot = actors.session.life, actors.directory, actors.character.snapshot
    remains = {
        "routes": life.router.attached,
        "an open command gate": life.commands_active,
        "records": directory.table.records,
        "the player's identity": directory.table.player_guid,
        "parked messages": len(directory.intake.parking),
        "waiting orders": directory.steering.waiting,
        "operations": actors.set_position.operations,
        "a controller": actors.publication.slot or actors.movement.space.player,
        "bodies": actors.movement.bodies or len(actors.movement.space),
        "actions": len(actors.character.actions),
        "entities in the snapshot": len(snapshot.world.entities),
    }
    if left := [name for name, held in remains.items() if held]:
        raise Violation(NOTHING_REMAINS, ", ".join(left))


def check_agreement(actors: ClientActors, suspended: set[int]) -> None:
    """For a running session. `suspended` holds the GUIDs whose clocks Movement has stopped."""
    generation, directory = actors.session.life.generation, actors.directory
    if behind := [each.address.name for each in actors.fence if each.generation != generation]:
        raise Violation(ONE_GENERATION, f"not {', '.join(behind)}")
    _check_bodies(actors)
    _check_controller(actors)
    player = directory.table.player
    is_waiting = player is not None and directory.portal.awaits_destination(player)
    if stopped := suspended - ({directory.table.player_guid} if is_waiting else set()):
        raise Violation(CLOCKS_RUN, f"that of 0x{min(stopped):08X} does not")
    _check_snapshot(actors)
    if directory.forgetting.traded and actors.character.snapshot.character.trade is None:
        raise Violation(TRADE_ENDS, f"0x{min(directory.forgetting.traded):08X} still is")


def _check_snapshot(actors: ClientActors) -> None:
    shown, table = actors.character.snapshot.world, actors.directory.table
    has_body = table.player is not None and table.player.slot.live
    agreed = {
        "entities": dict(shown.entities.items()) == {g: r.entity for g, r in table.records.items()},
        "the player": shown.player_guid == table.player_guid,
        "the player's body": (shown.player_versions is not None) == has_body,
        "portal space": shown.in_portal_space == actors.directory.portal.in_transit,
    }
    if wrong := [name for name, agrees in agreed.items() if not agrees]:
        raise Violation(SAME_WORLD, f"they differ on {', '.join(wrong)}")


def _check_bodies(actors: ClientActors) -> None:
    records, space = actors.directory.table.records, actors.movement.space
    unsettled = {*actors.set_position.operations} | {
        guid
        for guid, record in records.items()
        if record.pending or (record.slot.body is not None and not record.slot.live)
    }
    if unsettled:
        raise Violation(SETTLED, f"that of 0x{min(unsettled):08X} is")
    live = {guid: record.slot.body for guid, record in records.items() if record.slot.live}
    if actors.movement.bodies != live:
        raise Violation(SAME_BODIES, f"it has {actors.movement.bodies}, and they have {live}")
    is_at_rest = space.next_step_at() is None
    for body in space:
        entity = records[body.guid].entity
        if body.incarnation != entity.incarnation:
            raise Violation(SAME_BODIES, f"that of {entity!r} is of an earlier incarnation")
        if body.physics_state != entity.physics_state:
            raise Violation(SAME_BODIES, f"that of {entity!r} missed a change of state")
        course = actors.directory.table.courses.get(body.guid)
        if actors.directory.courses.unsent.get(body.guid, space.course_of(body.guid)) != course:
            raise Violation(SAME_BODIES, f"that of {entity!r} is on another course")
        if is_at_rest and not course and body.position != entity.position:
            raise Violation(
                SAME_BODIES, f"{entity!r} at {entity.position!r}, not {body.position!r}"
            )


def _check_controller(actors: ClientActors) -> None:
    player, tenure = actors.directory.table.player, actors.publication.slot
    driven = actors.movement.space.player
    expected = actual = None
    if player is not None and player.slot.live:
        who = player.guid, player.entity.incarnation
        expected = (actors.directory.generation, *who, player.slot.body, ControllerPhase.PUBLISHED)
    if tenure is not None:
        mover = tenure.mover
        who = mover.guid, mover.incarnation
        actual = (tenure.authority["generation"], *who, mover.body, tenure.phase)
    if actual != expected:
        raise Violation(SAME_CONTROLLER, f"it is {actual}, and should be {expected}")
    if (driven and driven.guid) != (tenure and tenure.mover.guid):
        raise Violation(SAME_CONTROLLER, "Movement drives another body")
