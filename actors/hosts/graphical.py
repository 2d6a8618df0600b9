"""The graphical host: a chase camera and the player's shadow, and nothing of the runtime's."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Placed, PlacementFailed, Removed
from portalspace.actors.events.session import Disconnected
from portalspace.actors.hosts.host import Host
from portalspace.actors.snapshot import Snapshot
from portalspace.classes import frozen
from portalspace.world.position import Position


@frozen
class Camera:
    """`cuts` counts placements, across which a view must jump rather than glide."""

    subject: int
    focus: Position
    cuts: int


@frozen
class Shadow:
    position: Position


class GraphicalHost(Host):
    """The camera starts on the player's placement receipt, never before."""

    camera: Camera | None = None
    shadow: Shadow | None = None
    is_in_doubt = False
    """After a failed rollback, what is shown is unknown until it has been presented afresh."""

    def on_event(self, event: Event) -> None:
        match event:
            case Placed(entity) if entity.guid == self.snapshot.world.player_guid:
                assert entity.position is not None
                cuts = self.camera.cuts + 1 if self.camera else 1
                self._present(Camera(entity.guid, entity.position, cuts))
            case Removed(entity) | PlacementFailed(entity):
                if self.camera and self.camera.subject == entity.guid:
                    self._present(None)
            case Disconnected():
                self._present(None)

    def on_snapshot(self, snapshot: Snapshot) -> None:
        subject = snapshot.world.entities.get(self.camera.subject) if self.camera else None
        if self.camera and subject and subject.position not in (None, self.camera.focus):
            assert subject.position is not None
            self._present(attrs.evolve(self.camera, focus=subject.position))
        elif self.is_in_doubt:
            self._present(self.camera)

    def aim_camera(self, camera: Camera | None) -> None:
        self.camera = camera

    def cast_shadow(self, shadow: Shadow | None) -> None:
        self.shadow = shadow

    def _present(self, camera: Camera | None) -> None:
        """Moves both or neither: after a failure, both are put back through the same methods."""
        captured = self.camera, self.shadow
        try:
            self.aim_camera(camera)
            self.cast_shadow(Shadow(camera.focus) if camera else None)
        except Exception as failure:
            self._roll_back(*captured, failure)
            raise
        self.is_in_doubt = False

    def _roll_back(self, camera: Camera | None, shadow: Shadow | None, cause: Exception) -> None:
        """If that fails too, the first failure stays the one that is raised."""
        try:
            self.aim_camera(camera)
            self.cast_shadow(shadow)
        except Exception as failure:
            cause.add_note(f"the rollback failed too: {failure}")
            self.camera, self.shadow, self.is_in_doubt = camera, shadow, True
