"""Objects that the server may or may not still count as known to us.

Both ends forget an object after 25 s out of sight, but a stall can make their counts differ. If the
server has kept what we forgot, it never describes it again. If it forgot what we kept, it never
tells us that the object has gone. So we set a forgotten object aside, and bring it back when the
server speaks of it. And we ask about a doubtful one once it is near: the server answers with an
object's appearance if it still exists, and otherwise not at all.
"""

from collections import OrderedDict
from collections.abc import Callable

import attrs

from portalspace.actors.crew import Member
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.table import ENTITY_LIMIT, EntityTable
from portalspace.actors.protocol.lifetime import Transmit
from portalspace.classes import define, frozen
from portalspace.net.messages import ForceObjectDescSend
from portalspace.runtime import Alarm
from portalspace.world.position import Position

SET_ASIDE_SECONDS = 60.0
"""After so long out of sight, an object that was set aside is dropped. No stall lasts as long."""

DOUBTFUL_AFTER = 10.0
"""An object that returns after this many seconds out of sight may have been forgotten."""

# ACE describes an unknown object within 112.5 m. Nearer than that, one that exists is known.
_ASKING_RANGE = 100.0
# The descriptions that the server sends by itself get this long to come first.
_PAUSE = 2.0
_ANSWER_TIME = 10.0
_STRIDE = 5.0
_QUESTIONS_AT_ONCE = 64


@frozen
class DoubtsDue:
    pass


@define(eq=False)
class SetAside:
    """A forgotten object, and what it held in its hands. `until` is None while it is in sight."""

    record: EntityRecord
    held: tuple[EntityRecord, ...]
    since: float
    until: float | None


class Doubts:
    """Without `may_ask`, as in a replay, it only listens."""

    def __init__(
        self, owner: Member, table: EntityTable, can_see: Callable[[Position], bool], may_ask: bool
    ) -> None:
        self._owner, self._table, self._can_see, self._may_ask = owner, table, can_see, may_ask
        self._alarm = Alarm(owner, DoubtsDue())
        self.clear()

    def clear(self) -> None:
        self.set_aside: OrderedDict[int, SetAside] = OrderedDict()
        self._to_ask: dict[int, EntityRecord] = {}
        self._answers_due: dict[int, float] = {}
        self._asked_from: Position | None = None
        self._alarm.ring_by(None)

    def put_aside(self, record: EntityRecord) -> None:
        """Call it just before the record is removed. At the limit, the oldest makes room."""
        if record.entity.position is None:
            return
        # Copies, since removing the holder takes these out of its hands.
        held = tuple(map(attrs.evolve, self._in_hands_of(record)))
        self._drop_expired()
        now = self._owner.now
        self.set_aside[record.guid] = SetAside(record, held, now, now + SET_ASIDE_SECONDS)

    def doubt(self, record: EntityRecord) -> None:
        """It has come back into sight, too late for us to be sure that the server has kept it."""
        if self._may_ask and record.entity.position is not None:
            self._to_ask[record.guid] = record
            self._alarm.ring_by(self._owner.now + _PAUSE)

    def settle(self, guid: int) -> None:
        """The object is known again, or is gone for good."""
        self.cancel_question(guid)
        self.set_aside.pop(guid, None)

    def take_back(self, confirmed: SetAside) -> list[EntityRecord]:
        """If the server has kept this one, it has kept all that left sight and returned with it."""
        together = [confirmed]
        if confirmed.until is None:
            together += (
                each
                for each in self.set_aside.values()
                if each.since == confirmed.since and each.until is None and each is not confirmed
            )
        for each in together:
            self.settle(each.record.guid)
        return [record for each in together for record in (each.record, *each.held)]

    def cancel_question(self, guid: int) -> None:
        """The server has spoken of the object, or it is out of sight and silence means nothing."""
        self._to_ask.pop(guid, None)
        self._answers_due.pop(guid, None)

    def review_view(self) -> None:
        """The player sees other cells than before."""
        now = self._owner.now
        for guid, aside in list(self.set_aside.items()):
            where = aside.record.entity.reported_position
            if aside.until is not None and aside.until < now:
                self.settle(guid)
            elif where is not None and self._can_see(where):
                if aside.until is not None:
                    aside.until = None
                    self.doubt(aside.record)
            elif aside.until is None:
                aside.until = now + SET_ASIDE_SECONDS
                self.cancel_question(guid)

    def note_walk(self) -> None:
        """What was too far to ask about may have come into range."""
        if self._to_ask and (here := self._here()):
            there = self._asked_from
            if there is None or here.horizontal_distance_to(there) > _STRIDE:
                self._alarm.ring_by(self._owner.now + _PAUSE)

    def ask(self, in_transit: bool) -> list[EntityRecord]:
        """Asks about what is near. Returns the objects that the server has not answered for."""
        owner, records = self._owner, self._table.records
        silent = [guid for guid, due in self._answers_due.items() if due <= owner.now]
        for guid in silent:
            del self._answers_due[guid]
        here = self._asked_from = None if in_transit else self._here()
        near = [
            guid
            for guid, record in self._to_ask.items()
            if here
            and (there := record.entity.reported_position)
            and here.horizontal_distance_to(there) < _ASKING_RANGE
        ]
        if asked := near[:_QUESTIONS_AT_ONCE]:
            for guid in asked:
                del self._to_ask[guid]
            self._answers_due |= {
                guid: owner.now + _ANSWER_TIME for guid in asked if guid in records
            }
            questions = tuple(map(ForceObjectDescSend, asked))
            owner.send(owner.crew.session, Transmit(owner.authority, questions))
        more = len(near) > len(asked)
        self._alarm.ring_by(
            owner.now + _PAUSE if more else min(self._answers_due.values(), default=None)
        )
        gone = [records[guid] for guid in silent if guid in records]
        return gone + [held for record in gone for held in self._in_hands_of(record)]

    def _in_hands_of(self, record: EntityRecord) -> list[EntityRecord]:
        held = self._table.held_by(record.guid)
        return [
            each
            for each in held
            if each.entity.parent_guid == record.guid and not each.entity.position
        ]

    def _here(self) -> Position | None:
        player = self._table.player
        return player.entity.position if player else None

    def _drop_expired(self) -> None:
        while self.set_aside:
            guid, oldest = next(iter(self.set_aside.items()))
            expired = oldest.until is not None and oldest.until < self._owner.now
            if not expired and len(self.set_aside) < ENTITY_LIMIT:
                return
            self.settle(guid)
