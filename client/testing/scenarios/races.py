"""The ten races of the placement transaction. In each schedule, one thing interferes."""

import math
from functools import partial

from portalspace.actors.directory.slot import BodyKind
from portalspace.actors.events.base import Outcome
from portalspace.actors.events.entities import PlacementFailed
from portalspace.actors.protocol.lifetime import Dispose, Reconnect, Stop
from portalspace.actors.set_position.actor import GEOMETRY_DEADLINE
from portalspace.actors.snapshot import Phase
from portalspace.runtime import Authority
from portalspace.runtime.search import Violation
from portalspace.testing.scenarios.faulty import (
    FaultyGeometry,
    FaultyScreen,
    ReactingHost,
    RivalBuilder,
    SlowHost,
)
from portalspace.testing.scenarios.offline import Offline
from portalspace.testing.scenarios.script import (
    ARROW,
    FLYING,
    FROZEN,
    HERE,
    NEARBY,
    PLAYER,
    RAT,
    SOLID,
    STRANGER,
    THERE,
    YONDER,
    announce_teleport,
    create,
    delete,
    identify,
    set_state,
    teleport,
)
from portalspace.testing.scenarios.stale_messages import StaleMessages
from portalspace.world.geometry import Geometry


class NestedConstruction(Offline):
    """A second prepare during the first is rejected, and one controller results."""

    def stage(self) -> None:
        rival = RivalBuilder(self.crew, self.actors.publication.authority)
        self.dispatcher.spawn(rival, "rival")
        self.hear(create(PLAYER))
        self.one_of(
            self.fault("a rival prepares", rival.prepare, on=rival.address),
            self.says("the create is repeated", create(PLAYER)),
        )

    def check_end(self) -> None:
        super().check_end()
        self.require_placed(PLAYER, HERE)


class ReentrantSetPosition(Offline):
    """A placement issued during another wins, and the older one never writes after it."""

    host_types = (ReactingHost,)

    def stage(self) -> None:
        host = self.dispatcher.actor_at(self.hosts[0].address)
        self.given(create(PLAYER))
        moved = self.says("the player teleports", teleport(PLAYER, THERE))
        self.reborn = self.says("the player is reborn", create(PLAYER, THERE, instance=1))
        self.one_of(moved, self.reborn)
        self.says("it teleports again", teleport(PLAYER, YONDER, stamp=2), after=moved)
        react = partial(host.react, NEARBY)
        self.fault("the host reacts", react, on=host.address, after=self.reborn)

    def check_end(self) -> None:
        super().check_end()
        goal = (HERE, THERE, YONDER)[len(self.fingerprint().faults)]
        if self.reborn.landed:
            seen = self.invariants.host_logs[0].seen
            goal = NEARBY if any(isinstance(each, Outcome) for each in seen) else THERE
        self.require_placed(PLAYER, goal)


class RemoteProjectileBinding(Offline):
    """A remote or projectile bind and a publication exclude each other."""

    def stage(self) -> None:
        self.player = self.says("the player appears", create(PLAYER))
        self.stranger = self.says("a stranger appears", create(STRANGER))
        self.arrow = self.says("an arrow appears", create(ARROW))
        self.one_of(self.player, self.stranger, self.arrow)
        self.says("the player is launched", set_state(PLAYER, FLYING), after=self.player)
        self.swap = self.says("the stranger is the player", identify(STRANGER), after=self.stranger)
        self.launch = self.says("the arrow is launched", set_state(ARROW, FLYING), after=self.arrow)

    def check_end(self) -> None:
        super().check_end()
        if self.player.landed:
            assert self.require_placed(PLAYER, HERE).slot.kind is BodyKind.PLAYER
        if self.stranger.landed:
            kind = BodyKind.PLAYER if self.swap.landed else BodyKind.REMOTE
            assert self.require_placed(STRANGER, HERE).slot.kind is kind
        if self.arrow.landed:
            slot = self.require_placed(ARROW, HERE).slot
            kind = BodyKind.PROJECTILE if self.launch.landed else BodyKind.STATIC
            # The first body that this client made is still the one in the slot.
            assert (slot.kind, slot.body) == (kind, 1)


class DeleteReincarnate(Offline):
    """Work for a deleted entity is cancelled, and never touches the new holder of its GUID."""

    def stage(self) -> None:
        self.player = self.says("the player appears", create(PLAYER))
        self.rat = self.says("a rat appears", create(RAT))
        self.one_of(self.player, self.rat)
        newer = create(PLAYER, THERE, instance=1)
        self.reborn = self.says("the player is reborn", newer, after=self.player)
        self.deleted = self.says("the rat is deleted", delete(RAT), after=self.rat)
        again = delete(RAT), create(RAT, THERE)
        self.replaced = self.says("another rat takes its GUID", *again, after=self.rat)
        self.one_of(self.deleted, self.replaced)

    def check_end(self) -> None:
        super().check_end()
        if self.player.landed:
            self.require_placed(PLAYER, THERE if self.reborn.landed else HERE)
        elif self.deleted.landed:
            assert self.record(RAT) is None
        elif self.rat.landed:
            self.require_placed(RAT, THERE if self.replaced.landed else HERE)


class OwnerReplacement(Offline):
    """Once the Directory is reset for a reconnect, nothing of the old generation lands."""

    host_types = (SlowHost,)

    def stage(self) -> None:
        self.observe(StaleMessages(self, self.crew))
        self.greet_each_generation(identify(), create(PLAYER, THERE))
        self.hear(create(PLAYER))
        self.reconnect = self.inject("reconnect", self.crew.session, lambda: Reconnect(Authority()))

    def check_end(self) -> None:
        super().check_end()
        self.require_placed(PLAYER, THERE if self.reconnect.landed else HERE)


class ClockEpoch(Offline):
    """A suspend or reset of the object's clock rejects the candidate; a fresh attempt publishes."""

    def stage(self) -> None:
        plain = self.says("the player appears", create(PLAYER))
        frozen = self.says("the player appears frozen", create(PLAYER, state=FROZEN))
        self.one_of(plain, frozen)
        self.one_of(
            self.says("it freezes", set_state(PLAYER, FROZEN), after=plain),
            self.says("a teleport is announced", announce_teleport(), after=plain),
        )
        self.says("it thaws", set_state(PLAYER, SOLID), after=frozen)

    def check_end(self) -> None:
        super().check_end()
        if self.fingerprint().faults:
            self.require_placed(PLAYER, HERE)


class ResetDispose(Offline):
    """A reset or disposal at any step retires every candidate, operation and controller."""

    host_types = (SlowHost,)

    def stage(self) -> None:
        session = self.crew.session
        self.observe(StaleMessages(self, self.crew))
        self.hear(create(PLAYER))
        self.stop = self.inject("stop", session, lambda: Stop(Authority()))
        self.dispose = self.inject("dispose", session, Dispose)
        self.one_of(self.stop, self.dispose)

    def check_end(self) -> None:
        super().check_end()
        ended = Phase.DISPOSED if self.dispose.landed else Phase.STOPPED
        phase = ended if self.fingerprint().faults else Phase.IN_WORLD
        assert self.actors.character.snapshot.session.phase is phase


class RollbackAfterReplacement(Offline):
    """A late discard leaves a newer owner's body in place."""

    def stage(self) -> None:
        self.hear(create(PLAYER))
        self.demoted = self.says("someone else is the player", identify(STRANGER))
        self.teleported = self.says("a teleport replaces it", teleport(PLAYER, THERE))
        self.one_of(self.demoted, self.teleported)

    def check_end(self) -> None:
        super().check_end()
        slot = self.require_placed(PLAYER, THERE if self.teleported.landed else HERE).slot
        assert slot.kind is (BodyKind.REMOTE if self.demoted.landed else BodyKind.PLAYER)


class LateGraphicalFailure(Offline):
    """A camera or shadow failure restores the presentation and retries, with no rollback."""

    host_types = (FaultyScreen,)

    def stage(self) -> None:
        self.screen = screen = self.dispatcher.actor_at(self.hosts[0].address)
        self.given(create(PLAYER))
        self.hear(teleport(PLAYER, THERE))
        self.one_of(
            *(
                self.fault(name, partial(screen.break_down, part, times), on=screen.address)
                for name, part, times in (
                    ("the camera fails twice", "camera", 2),
                    ("the shadow fails twice", "shadow", 2),
                    ("the shadow fails for good", "shadow", math.inf),
                )
            )
        )

    def check(self) -> None:
        camera, shadow = self.screen.camera, self.screen.shadow
        if (camera and camera.focus) != (shadow and shadow.position):
            raise Violation("the camera and the shadow move together")

    def check_end(self) -> None:
        super().check_end()
        position = self.require_placed(PLAYER, THERE).entity.position
        summary, camera = self.fingerprint(), self.screen.camera
        assert (summary.placements, summary.rejections) == (
            ("first entry", "teleport"),
            frozenset(),
        )
        assert camera is not None
        if self.invariants.host_logs[0].detached:
            assert camera.cuts == 1
        else:
            assert (camera.focus, camera.cuts) == (position, 2)


class LateCollisionFailure(Offline):
    """A Setup or terrain read that fails defers the placement; nothing escapes as an exception."""

    settle = GEOMETRY_DEADLINE + 1

    def geometry(self) -> Geometry:
        self.disk = FaultyGeometry(self)
        return self.disk

    def stage(self) -> None:
        self.hear(create(PLAYER))
        self.one_of(
            *(
                self.fault(name, partial(self.disk.fail, data, seconds), on=self.crew.worker)
                for name, data, seconds in (
                    ("the Setup is unreadable for a moment", "Setup", 0.1),
                    ("the terrain is unreadable for a moment", "terrain", 0.1),
                    ("the terrain is unreadable for good", "terrain", math.inf),
                )
            )
        )

    def check_end(self) -> None:
        super().check_end()
        if any(isinstance(event, PlacementFailed) for event in self.events):
            assert self.fingerprint().faults == ("the terrain is unreadable for good",)
        else:
            self.require_placed(PLAYER, HERE)


RACES: dict[str, type[Offline]] = {
    "nested-construction": NestedConstruction,
    "reentrant-set-position": ReentrantSetPosition,
    "remote-projectile-binding": RemoteProjectileBinding,
    "delete-reincarnate": DeleteReincarnate,
    "owner-replacement": OwnerReplacement,
    "clock-epoch": ClockEpoch,
    "reset-dispose": ResetDispose,
    "rollback-after-replacement": RollbackAfterReplacement,
    "late-graphical-failure": LateGraphicalFailure,
    "late-collision-failure": LateCollisionFailure,
}
