"""The server forgets, without a word, what has been out of sight for 25 s. So must we."""

import attrs

from portalspace.actors.directory.record import Record, holder_of
from portalspace.actors.directory.table import ENTITY_LIMIT, LONGEST_CHAIN, EntityTable
from portalspace.runtime import Actor, Alarm
from portalspace.world.collision.sight import FORGET_AFTER_SECONDS, can_see, viewpoint_of
from portalspace.world.geometry import Geometry

# A little after the server, which never sends again what it thinks we still have.
FORGET_AFTER = FORGET_AFTER_SECONDS + 0.5


@attrs.frozen
class ForgettingDue:
    pass


class Forgetting:
    def __init__(self, owner: Actor, table: EntityTable, geometry: Geometry) -> None:
        self._owner, self._table, self._geometry = owner, table, geometry
        self._alarm = Alarm(owner, ForgettingDue())
        # All wait equally long, so the order of insertion is the order of expiry.
        self._deadlines: dict[int, float] = {}
        self._traded: dict[int, None] = {}
        self._view: tuple[int, int | None] | None = None

    def clear(self) -> None:
        self._deadlines.clear()
        self._traded.clear()
        self._view = None
        self._alarm.ring_by(None)

    def offer_in_trade(self, guid: int) -> None:
        if len(self._traded) < ENTITY_LIMIT:
            self._traded[guid] = self._table.displaced[guid] = None

    def end_trade(self) -> None:
        self._table.displaced.update(self._traded)
        self._traded.clear()

    def restart(self, guid: int) -> None:
        """The server has just described it, so the server's own count starts afresh."""
        self._deadlines.pop(guid, None)
        self._table.displaced[guid] = None

    def take_expired(self) -> list[Record]:
        expired = []
        for guid, deadline in self._deadlines.items():
            if deadline > self._owner.now:
                break
            expired.append(self._table.records[guid])
        self._set_alarm()
        return expired

    def review(self) -> None:
        """Starts or stops the count for whatever was displaced, and for all that it holds."""
        table = self._table
        displaced, table.displaced = table.displaced, {}
        if table.player_guid in displaced and self._view_has_changed():
            displaced.update(dict.fromkeys(table.records))
        queue = [(guid, 1) for guid in displaced]
        for guid, depth in queue:
            record = table.records.get(guid)
            if record is None or self._is_in_sight(record):
                self._deadlines.pop(guid, None)
            elif guid not in self._deadlines:
                self._deadlines[guid] = self._owner.now + FORGET_AFTER
            for held in table.held_by(guid) if depth < LONGEST_CHAIN else ():
                if held.guid not in displaced:
                    displaced[held.guid] = None
                    queue.append((held.guid, depth + 1))
        self._set_alarm()

    def _view_has_changed(self) -> bool:
        """Since it was last asked. Only then is everything in the world looked at again."""
        table, before = self._table, self._view
        where = table.player.entity.position if table.player else None
        viewpoint = viewpoint_of(self._geometry, where.cell) if where else None
        self._view = table.player_guid, viewpoint
        return viewpoint is None or self._view != before

    def _set_alarm(self) -> None:
        self._alarm.ring_by(next(iter(self._deadlines.values()), None))

    def _is_in_sight(self, record: Record) -> bool:
        table, packed, root = self._table, False, record
        for root in table.chain_of(record):
            entity = root.entity
            if root.guid == table.player_guid or root.guid in self._traded:
                return True
            if entity.position is None:
                if holder_of(entity) == table.player_guid:
                    return True
                packed |= entity.container_guid is not None
        where = root.entity.reported_position
        if where is None or (packed and not root.is_open):
            return False
        viewer = table.player.entity.position if table.player else None
        return viewer is None or can_see(self._geometry, viewer.cell, where.cell)
