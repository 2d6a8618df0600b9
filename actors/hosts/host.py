"""The base of every host, ours and yours."""

import itertools
import logging
from typing import ClassVar

from portalspace.actors.errors import HostDetached
from portalspace.actors.events.base import Event
from portalspace.actors.protocol.hosts import (
    Abandon,
    Acknowledge,
    Action,
    Detached,
    Perform,
    Receipt,
)
from portalspace.actors.protocol.lifetime import Accepted, Reconnect, Start, Stop
from portalspace.actors.snapshot import Snapshot
from portalspace.classes import frozen
from portalspace.runtime import Actor, Address, Alarm, Authority, handles

logger = logging.getLogger("portalspace.host")


@frozen
class Frame:
    """A host's timer: bodies have moved on their courses, and no receipt says so."""


class Host(Actor):
    """Override `on_event` and `on_snapshot`. If one raises, the same call is tried again later.

    Commands are made under the generation of `snapshot`, and go inert when that ends.
    """

    draws_frames: ClassVar[bool] = True
    """Whether an `on_snapshot` is also called at each step while remote bodies keep a course."""

    _only_passes_on: ClassVar[bool] = False
    """True for a host that leaves snapshots for other readers, who follow the courses."""

    __snapshot = Snapshot()

    def __init__(self) -> None:
        super().__init__()
        self._requests = itertools.count(1)
        self.__frames = Alarm(self, Frame())

    @property
    def snapshot(self) -> Snapshot:
        """The newest picture, which may be ahead of the event being handled."""
        shown = self.__snapshot
        is_present = self._only_passes_on or not shown.world.remote_courses
        return shown if is_present else shown.at(self.now)

    @snapshot.setter
    def snapshot(self, snapshot: Snapshot) -> None:
        self.__snapshot = snapshot

    def bind(self, session: Address, character: Address) -> None:
        """Called on attaching. These are the only two actors that a host can address."""
        self._session, self._character = session, character

    def on_event(self, event: Event) -> None:
        """Called once for each event, in order."""

    def on_snapshot(self, snapshot: Snapshot) -> None:
        """Called after each batch of events, and when things have merely moved."""

    def on_detached(self, error: HostDetached) -> None:
        logger.error("%s", error)

    def perform(
        self, action: Action, timeout: float | None = None, authority: Authority | None = None
    ) -> int:
        """Starts an action, and returns the number that its `Outcome` will carry."""
        request = next(self._requests)
        authority = authority or self.snapshot.session.authority
        self.send(self._character, Perform(authority, request, action, timeout))
        return request

    def abandon(self, request: int) -> None:
        self.send(self._character, Abandon(request))

    def start_session(self) -> None:
        self.send(self._session, Start(self.snapshot.session.authority))

    def reconnect_session(self) -> None:
        self.send(self._session, Reconnect(self.snapshot.session.authority))

    def stop_session(self) -> None:
        self.send(self._session, Stop(self.snapshot.session.authority))

    @handles(Receipt)
    def _on_receipt(self, receipt: Receipt) -> None:
        self.__snapshot = receipt.snapshot
        self.__await_frame()
        handled = 0
        try:
            for event in receipt.events:
                self.on_event(event)
                handled += 1
            self.on_snapshot(self.snapshot)
        except Exception as error:
            logger.debug("%s failed and will be retried", self.address.name, exc_info=True)
            self.reply(Acknowledge(handled, f"{type(error).__name__}: {error}"))
        else:
            self.reply(Acknowledge(handled, keeps_up=self._only_passes_on))

    @handles(Frame)
    def _on_frame(self, _: Frame) -> None:
        self.__await_frame()
        try:
            self.on_snapshot(self.snapshot)
        except Exception:
            logger.debug("%s failed to draw a frame", self.address.name, exc_info=True)

    def __await_frame(self) -> None:
        if self.draws_frames and type(self).on_snapshot is not Host.on_snapshot:
            seconds = self.__snapshot.world.frame_time(self.now)
            self.__frames.ring_by(None if seconds is None else self.now + seconds)

    @handles(Detached)
    def _on_detached(self, message: Detached) -> None:
        self.__frames.ring_by(None)
        self.on_detached(message.error)

    @handles(Accepted)
    def on_accepted(self, message: Accepted) -> None:
        """The Session has taken a start, reconnect or stop; its events tell the rest."""
