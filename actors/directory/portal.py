"""Portal space: from a login or an announced teleport until the player stands at its end."""

import math

from portalspace.actors.directory.record import Record
from portalspace.world.stamps import is_newer

# How long after its own destination an announcement can still be taken for that trip's.
_LATEST_ANNOUNCEMENT = 10.0


class Portal:
    """A newer trip replaces a waiting one, so however many begin, the player arrives once."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.in_transit = False
        self._destination: int | None = None
        self._unannounced_at = -math.inf

    def log_in(self) -> None:
        self.in_transit = True

    def announce(self, stamp: int, player: Record | None, now: float) -> bool:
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
        self.in_transit, self._unannounced_at = True, -math.inf
        return True

    def note_teleport(self, now: float) -> None:
        """A position has advanced the player's teleport stamp."""
        if self._destination is None:
            self._unannounced_at = now

    def forget_destination(self) -> None:
        """A reborn player has stamps of its own."""
        self._destination = None

    def awaits_destination(self, player: Record) -> bool:
        stamp = self._destination
        return stamp is not None and is_newer(stamp, player.stamps.teleport)

    def arrive(self, player: Record) -> bool:
        """True once for each trip, as soon as the player is placed at its end."""
        if not self.in_transit or not player.is_placed or self.awaits_destination(player):
            return False
        self.in_transit, self._destination = False, None
        return True
