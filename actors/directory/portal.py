"""Portal space: from a login or an announced teleport until the server has let the player out."""

import math

from portalspace.actors.directory.record import EntityRecord
from portalspace.classes import frozen
from portalspace.runtime import Actor, Alarm
from portalspace.world.physics_state import HIDDEN
from portalspace.world.stamps import is_newer

# How long after its own destination an announcement can still be taken for that trip's.
_LATEST_ANNOUNCEMENT = 10.0

REVEAL_TIMEOUT = 30.0
"""A server that leaves the player hidden for this long after LoginComplete is taken to be done."""


@frozen
class RevealOverdue:
    pass


class Portal:
    """A newer trip replaces a waiting one, so however many begin, the player arrives once.

    Once the player is placed we tell the server. ACE then finishes loading the destination, and
    shows that it has by clearing the player's Hidden state. Until then it refuses most actions.
    """

    def __init__(self, owner: Actor) -> None:
        self._owner, self._alarm = owner, Alarm(owner, RevealOverdue())
        self.clear()

    def clear(self) -> None:
        self.in_transit = False
        self._destination: int | None = None
        self._unannounced_at = -math.inf
        self._server_hides = self._revealed = False
        self._set_reveal_deadline(None)

    def log_in(self) -> None:
        self.in_transit = True

    def announce(self, stamp: int, player: EntityRecord | None, now: float) -> bool:
        """Whether a PlayerTeleport begins a trip. Its stamp is not the player's until then."""
        if player is not None:
            held = player.stamps.teleport
            if is_newer(held, stamp):
                return False
            # ACE announces the destination's stamp; the original servers, the one being left.
            if stamp == held and now - self._unannounced_at > _LATEST_ANNOUNCEMENT:
                stamp = (stamp + 1) & 0xFFFF
        if self._destination is None or is_newer(stamp, self._destination):
            self._destination = stamp
        self.in_transit, self._unannounced_at, self._revealed = True, -math.inf, False
        self._set_reveal_deadline(None)
        return True

    def note_teleport(self, now: float) -> None:
        """A position has advanced the player's teleport stamp."""
        if self._destination is None:
            self._unannounced_at = now

    def forget_destination(self) -> None:
        """A reborn player has stamps of its own."""
        self._destination = None

    def awaits_destination(self, player: EntityRecord) -> bool:
        stamp = self._destination
        return stamp is not None and is_newer(stamp, player.stamps.teleport)

    def note_state(self, state: int) -> None:
        """The server has sent the player's physics state."""
        self._revealed = not state & HIDDEN
        self._server_hides |= not self._revealed

    def reach_destination(self, player: EntityRecord) -> bool:
        """True once for each trip, when the player has been placed at its end, or cannot be."""
        if self._reveal_by is not None or player.pending or self.awaits_destination(player):
            return False
        if player.entity.position is None:
            return False
        self._server_hides |= bool(player.entity.physics_state & HIDDEN)
        self._set_reveal_deadline(self._owner.now + REVEAL_TIMEOUT)
        return True

    def arrive(self, player: EntityRecord) -> bool:
        """True once for each trip, when it is over for the server too."""
        if self._reveal_by is None or player.pending:
            return False
        if self._server_hides and not self._revealed and self._owner.now < self._reveal_by:
            return False
        self.in_transit, self._destination = False, None
        self._set_reveal_deadline(None)
        return True

    def _set_reveal_deadline(self, time: float | None) -> None:
        self._reveal_by = time
        self._alarm.ring_by(time)
