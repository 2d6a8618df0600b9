"""The viewer's actor in one session. Its work is the same however many tabs are open, or none."""

from typing import Any

import attrs

from portalspace.actors.character.procedure import Procedure
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.entities import Arrived, Removed
from portalspace.actors.events.session import Disconnected
from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.actors.features.combat.events import HealthReported
from portalspace.actors.features.hands import HANDS
from portalspace.actors.hosts.graphical import Camera, GraphicalHost, Shadow
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.runtime import Authority, Rejected, handles
from portalspace.viewer.lines import Line, line_of
from portalspace.world.motion.orders import HoldKeys, Jump, Order

LINES_KEPT = 200


@attrs.frozen
class Picture:
    """All that a tab may show. `lines` are the last of `lines_written`."""

    snapshot: Snapshot = Snapshot()
    camera: Camera | None = None
    shadow: Shadow | None = None
    lines: tuple[Line, ...] = ()
    lines_written: int = 0
    foe: HealthReported | None = None
    trouble: str = ""
    """Why the latest generation ended, until another has arrived."""


@attrs.frozen
class Command:
    """From a tab. It dies with the generation that the tab was showing."""

    authority: Authority
    action: Action


class ViewerHost(GraphicalHost):
    picture = Picture()
    """Replaced whole, so that any thread may read it."""

    def __init__(self) -> None:
        super().__init__()
        self._draft = self.picture
        self._errand: int | None = None
        self._unheeded: set[int] = set()
        """Requests whose failure would be no news, such as an errand that the user broke off."""

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        foe = self._draft.foe
        match event:
            case Outcome(request) if request in self._unheeded:
                self._unheeded.remove(request)
                return
            case Outcome(self._errand):
                self._errand = None
            case HealthReported():
                self._note(foe=event)
            case Removed(entity) if foe and foe.guid == entity.guid:
                self._note(foe=None)
            case Disconnected(error):
                self._note(foe=None, trouble=str(error or ""))
            case Arrived():
                self._note(trouble="")
        if line := line_of(event, self.snapshot.world.player_guid, foe.guid if foe else 0):
            lines, written = (*self._draft.lines, line), self._draft.lines_written + 1
            self._note(lines=lines[-LINES_KEPT:], lines_written=written)

    def on_snapshot(self, snapshot: Snapshot) -> None:
        super().on_snapshot(snapshot)
        self._publish()

    def on_rejected(self, rejection: Rejected) -> None:
        super().on_rejected(rejection)
        self._publish()

    @handles(Command)
    def _on_command(self, command: Command) -> None:
        is_current = command.authority == self.snapshot.session.authority
        is_errand = is_current and _is_errand(command.action)
        if is_errand and self._errand is not None:
            self._unheeded.add(self._errand)
            self.abandon(self._errand)
        request = self.perform(command.action, authority=command.authority)
        if is_errand:
            self._errand = request
        elif isinstance(command.action, Appraise | HoldKeys):
            self._unheeded.add(request)

    def _note(self, **changes: Any) -> None:
        self._draft = attrs.evolve(self._draft, **changes)

    def _publish(self) -> None:
        self._note(snapshot=self.snapshot, camera=self.camera, shadow=self.shadow)
        self.picture = self._draft


def _is_errand(action: Action) -> bool:
    """A player does one of these at a time: a click on the ground breaks off a fight."""
    match action:
        case HoldKeys(forward, sidestep, turn):
            return bool(forward or sidestep or turn)
        case Procedure():
            return HANDS in action.claims
    return isinstance(action, Order) and not isinstance(action, Jump)
