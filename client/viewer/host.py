"""The viewer's actor in one session. It publishes what tabs show, and passes their orders on."""

from typing import Any, NamedTuple

import attrs

from portalspace.actors.character.procedure import Procedure
from portalspace.actors.character.unfinished import ListUnfinished, Unfinished
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.entities import Arrived, Removed
from portalspace.actors.events.session import Disconnected
from portalspace.actors.features.appraisal.actions import Appraise
from portalspace.actors.features.chat.actions import SayOn
from portalspace.actors.features.combat.events import HealthReported
from portalspace.actors.features.containers.actions import Close, Open
from portalspace.actors.features.hands import HANDS
from portalspace.actors.features.trade.actions import Offer
from portalspace.actors.features.travel.journeys import GoTo
from portalspace.actors.hosts.graphical import Camera, GraphicalHost, Shadow
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.runtime import Authority, Rejected, handles
from portalspace.viewer.chat_log import Line, line_of, line_of_failure
from portalspace.viewer.dealings import open_container
from portalspace.world.motion.orders import HoldKeys, Jump, Order
from portalspace.world.position import Position

LINES_KEPT = 200
TRAIL_KEPT = 500
_TRAIL_SPACING = 1.0


class Tail(NamedTuple):
    """The latest `items` of a list that has had `written` in all."""

    items: tuple[Any, ...] = ()
    written: int = 0

    def plus(self, item: object, limit: int) -> "Tail":
        return Tail((*self.items[1 - limit :], item), self.written + 1)

    def since(self, written: int) -> tuple[Any, ...]:
        return self.items[written - self.written :] if written < self.written else ()


@attrs.frozen
class HostState:
    """All that a tab may show."""

    snapshot: Snapshot = Snapshot()
    camera: Camera | None = None
    shadow: Shadow | None = None
    lines: Tail = Tail()
    trail: Tail = Tail()
    """Where the player has been."""
    foe: HealthReported | None = None
    actions: tuple[Unfinished, ...] = ()
    """As of the last time that a tab asked for them."""
    trouble: str = ""
    """Why the latest generation ended, until another has arrived."""


@attrs.frozen
class Command:
    """From a tab. It dies with the generation that the tab was showing."""

    authority: Authority
    action: Action
    is_typed: bool = False
    """A typed line always gets an answer in the chat panel."""


class _Request(NamedTuple):
    action: Action
    is_typed: bool
    lines_before: int


class ViewerHost(GraphicalHost):
    state = HostState()
    """Replaced whole, so that any thread may read it."""

    def __init__(self) -> None:
        super().__init__()
        self._draft = self.state
        self._errand = 0
        self._awaited: dict[int, _Request] = {}
        """The requests whose outcome is news. One that the user broke off is not."""
        self._opened: int | None = None
        """The container that a tab has opened."""

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        foe = self._draft.foe
        match event:
            case Outcome(number) if request := self._awaited.pop(number, None):
                self._on_outcome(request, event)
            case HealthReported():
                self._note(foe=event)
            case Removed(entity) if foe and foe.guid == entity.guid:
                self._note(foe=None)
            case Disconnected(error):
                self._note(foe=None, actions=(), trouble=str(error or ""))
            case Arrived():
                self._note(trouble="")
        self._write(line_of(event, self.snapshot.world.player_guid, foe.guid if foe else 0))

    def on_snapshot(self, snapshot: Snapshot) -> None:
        super().on_snapshot(snapshot)
        if self.camera:
            self._extend_trail(self.camera.focus)
        if self._opened and not open_container(snapshot):
            # The game's client closes what the player walks away from. A bot's own is left alone.
            if snapshot.character.open_container == self._opened:
                self.perform(Close())
            self._opened = None
        self._publish()

    def on_rejected(self, rejection: Rejected) -> None:
        super().on_rejected(rejection)
        self._publish()

    @handles(Command)
    def _on_command(self, command: Command) -> None:
        action, is_current = command.action, command.authority == self.snapshot.session.authority
        is_errand = is_current and _is_errand(action)
        if is_errand and self._errand in self._awaited:
            del self._awaited[self._errand]
            self.abandon(self._errand)
        number = self.perform(action, authority=command.authority)
        if is_errand:
            self._errand = number
        if is_errand or not isinstance(action, Appraise | HoldKeys):
            self._awaited[number] = _Request(action, command.is_typed, self._draft.lines.written)

    def _on_outcome(self, request: _Request, outcome: Outcome) -> None:
        since: tuple[Line, ...] = self._draft.lines.since(request.lines_before)
        match request.action:
            case ListUnfinished():
                self._note(actions=outcome.result or ())
            case _ if outcome.error:
                self._write(line_of_failure(outcome.error, since))
            case Open(container):
                self._opened = container.guid
            case SayOn(text, channel) if not any(e.own and e.channel == channel for e in since):
                # The server echoes a line only on a channel that the character listens to.
                self._write(Line("say", text, self.snapshot.character.name, channel, own=True))
            case _ if request.is_typed and not since:
                self._write(Line("notice", "Done."))

    def _extend_trail(self, position: Position) -> None:
        trail = self._draft.trail
        if not trail.items or position.distance_to(trail.items[-1]) >= _TRAIL_SPACING:
            self._note(trail=trail.plus(position, TRAIL_KEPT))

    def _write(self, line: Line | None) -> None:
        if line:
            self._note(lines=self._draft.lines.plus(line, LINES_KEPT))

    def _note(self, **changes: Any) -> None:
        self._draft = attrs.evolve(self._draft, **changes)

    def _publish(self) -> None:
        self._note(snapshot=self.snapshot, camera=self.camera, shadow=self.shadow)
        self.state = self._draft


def _is_errand(action: Action) -> bool:
    """A player does one of these at a time: a click on the ground breaks off a fight."""
    match action:
        case HoldKeys(forward, sidestep, turn):
            return bool(forward or sidestep or turn)
        case GoTo():
            return True
        case Offer() | Jump():
            return False
        case Procedure():
            return HANDS in action.claims
    return isinstance(action, Order)
