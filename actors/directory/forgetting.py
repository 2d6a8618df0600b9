"""The server silently forgets what has been out of sight for 25 s, so we must forget it too."""

import math
from collections import OrderedDict

from portalspace.actors.crew import Member
from portalspace.actors.directory.doubts import DOUBTFUL_AFTER, Doubts
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.rooms import KnownRooms, Rooms
from portalspace.actors.directory.table import ENTITY_LIMIT, EntityTable
from portalspace.actors.entity import holder_of
from portalspace.classes import frozen
from portalspace.runtime import Alarm
from portalspace.world.collision.sight import FORGET_AFTER_SECONDS, can_see, viewpoint_of
from portalspace.world.holders import LONGEST_CHAIN
from portalspace.world.position import Position

# A little after the server, so that on a good link no object has to be asked about.
FORGET_AFTER = FORGET_AFTER_SECONDS + 0.5


@frozen
class ForgettingDue:
    pass


class Forgetting:
    def __init__(
        self, owner: Member, table: EntityTable, may_ask: bool, has_geometry: bool
    ) -> None:
        self._owner, self._table = owner, table
        self._rooms = KnownRooms(owner, has_geometry)
        self.doubts = Doubts(owner, table, self.can_see, may_ask)
        self._alarm = Alarm(owner, ForgettingDue())
        # All wait equally long, so the order of insertion is the order of expiry.
        # A plain dict would be slow to find its first entry after many have been removed.
        self._deadlines: OrderedDict[int, float] = OrderedDict()
        self.traded: dict[int, None] = {}
        self._is_trading = False
        self._view: tuple[int, int | None] | None = None

    def clear(self) -> None:
        self._rooms.clear()
        self.doubts.clear()
        self._deadlines.clear()
        self.traded.clear()
        self._view, self._is_trading = None, False
        self._alarm.ring_by(None)

    def open_trade(self) -> None:
        self._is_trading = True

    def offer_in_trade(self, guid: int) -> None:
        """The server tells of a partner's offer a moment late, when the trade may have closed."""
        if self._is_trading and len(self.traded) < ENTITY_LIMIT:
            self.traded[guid] = self._table.displaced[guid] = None

    def withdraw_offers(self) -> None:
        self._table.displaced.update(self.traded)
        self.traded.clear()

    def end_trade(self) -> None:
        self._is_trading = False
        self.withdraw_offers()

    def restart(self, guid: int) -> None:
        """The server has just described it, so the server's own count starts afresh."""
        self._deadlines.pop(guid, None)
        self._table.displaced[guid] = None

    def add_rooms(self, rooms: Rooms) -> None:
        """Until now, whatever was in them was taken to be in sight."""
        self._rooms.add(rooms)
        if rooms:
            self._view, self._table.view_has_moved = None, True

    def can_see(self, where: Position) -> bool:
        player = self._table.player
        viewer = player.entity.position if player else None
        return viewer is None or can_see(self._rooms, viewer.cell, where.cell)

    def take_expired(self) -> list[EntityRecord]:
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
        spoken_of = set(displaced)
        has_moved, table.view_has_moved = table.view_has_moved, False
        if (has_moved or table.player_guid in displaced) and self._view_has_changed():
            # What is held is reached from its holder, and what the player holds stays in sight.
            for guid, known in table.records.items():
                if known.entity.reported_position and guid != table.player_guid:
                    displaced[guid] = None
            self.doubts.review_view()
        queue = [(guid, 1) for guid in displaced]
        for guid, depth in queue:
            record = table.records.get(guid)
            if record is None:
                self._deadlines.pop(guid, None)
            elif self._is_in_sight(record):
                self._stop_counting(record, confirmed=guid in spoken_of)
            elif guid not in self._deadlines:
                self.doubts.cancel_question(guid)
                self._deadlines[guid] = self._owner.now + FORGET_AFTER
            for held in table.held_by(guid) if depth < LONGEST_CHAIN else ():
                if held.guid not in displaced:
                    displaced[held.guid] = None
                    queue.append((held.guid, depth + 1))
        self._set_alarm()
        self._rooms.fetch()

    def _stop_counting(self, record: EntityRecord, *, confirmed: bool) -> None:
        deadline = self._deadlines.pop(record.guid, math.inf)
        if not confirmed and self._owner.now - (deadline - FORGET_AFTER) > DOUBTFUL_AFTER:
            self.doubts.doubt(record)

    def _view_has_changed(self) -> bool:
        """Since it was last asked. Only then is everything in the world looked at again."""
        table, before = self._table, self._view
        where = table.player.entity.position if table.player else None
        viewpoint = viewpoint_of(self._rooms, where.cell) if where else None
        self._view = table.player_guid, viewpoint
        return viewpoint is None or self._view != before

    def _set_alarm(self) -> None:
        self._alarm.ring_by(next(iter(self._deadlines.values()), None))

    def _is_in_sight(self, record: EntityRecord) -> bool:
        table, packed, root = self._table, False, record
        for root in table.chain_of(record):
            entity = root.entity
            if root.guid == table.player_guid or root.guid in self.traded:
                return True
            if entity.position is None:
                if holder_of(entity) == table.player_guid:
                    return True
                packed |= entity.container_guid is not None
        where = root.entity.reported_position
        if where is None or (packed and not root.is_open):
            return False
        return self.can_see(where)
