"""No stale message is accepted, and no version goes back.

Both are judged by a reading of each owner's state that shares no code with the actors' own check.
"""

from collections.abc import Callable
from typing import Any

from portalspace.actors.crew import Member
from portalspace.actors.directory.actor import Directory
from portalspace.actors.protocol.bodies import Moved
from portalspace.actors.publication.actor import Publication
from portalspace.actors.session.actor import Session
from portalspace.actors.set_position.actor import SetPosition
from portalspace.runtime import Address, Stale, Versioned
from portalspace.runtime.address import REJECTIONS_KEPT
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.watcher import Watcher

NOTHING_STALE = "no stale message is accepted"
NOTHING_GOES_BACK = "no version goes back"
WRITES_ARE_VERSIONED = "a write to a body slot moves its epoch"


class Versions(Watcher):
    """A message that was stale on arrival must be rejected, by a version that did move."""

    def __init__(self, owner: Session | Member) -> None:
        self._owner, self._read = owner, _READINGS.get(type(owner), _of_member)
        self._stale: list[tuple[Versioned, list[Stale]]] = []
        self._keeper = owner.life if isinstance(owner, Session) else owner
        self._generation = 0

    def before(self, sender: Address | None, message: object) -> None:
        if isinstance(message, Versioned) and not self._note(message) and type(message) is Moved:
            # An actor remembers its last few rejections only, so a crowd is judged by a sample.
            for news in (*message.poses, *message.reports)[-REJECTIONS_KEPT:]:
                self._note(news)

    def after(self, message: object) -> None:
        address = self._owner.address
        while self._stale:
            news, moved = self._stale.pop()
            if not any(e.message is news and e.reason in moved for e in address.rejections):
                name, why = type(news).__name__, "; ".join(map(str, moved))
                raise Violation(NOTHING_STALE, f"{address.name} took {name}, though {why}")
        was, self._generation = self._generation, self._keeper.generation
        if self._generation < was:
            raise Violation(NOTHING_GOES_BACK, f"the generation of {address.name} did")

    def _note(self, message: Versioned) -> bool:
        current = self._read(self._owner, getattr(message, "guid", 0))
        current["generation"] = self._keeper.generation
        moved = [
            Stale(version, held, current[version])
            for version, held in message.authority.claims
            if version in current and current[version] != held
        ]
        if moved:
            self._stale.append((message, moved))
        return bool(moved)


def _of_directory(directory: Directory, guid: int) -> dict[str, int]:
    record = directory.table.records.get(guid)
    if record is None:
        return {"incarnation": 0}
    return {
        "incarnation": record.entity.incarnation,
        "identity_revision": directory.table.identity_revision,
        "position_authority": record.position_authority,
        "clock_epoch": record.clock_epoch,
        "body_epoch": record.slot.epoch,
    }


def _of_set_position(set_position: SetPosition, guid: int) -> dict[str, int]:
    operation = set_position.operations.get(guid)
    return {"operation": operation.request.token if operation else 0}


def _of_publication(publication: Publication, guid: int) -> dict[str, int]:
    return {"controller_epoch": publication.controller_epoch}


def _of_member(member: object, guid: int) -> dict[str, int]:
    return {}


_READINGS: dict[type, Callable[[Any, int], dict[str, int]]] = {
    Directory: _of_directory,
    SetPosition: _of_set_position,
    Publication: _of_publication,
}


class RecordEpochs(Watcher):
    def __init__(self, directory: Directory) -> None:
        self._table = directory.table
        self._identity = self._newest = 0
        self._seen: dict[int, tuple[int, int, int, int | None]] = {}
        """By incarnation: position authority, clock epoch, body epoch and body."""

    def after(self, message: object) -> None:
        if self._table.identity_revision < self._identity:
            raise Violation(NOTHING_GOES_BACK, "the identity revision did")
        self._identity = self._table.identity_revision
        seen = {
            record.entity.incarnation: (
                record.position_authority,
                record.clock_epoch,
                record.slot.epoch,
                record.slot.body,
            )
            for record in self._table.records.values()
        }
        if seen != self._seen:
            self._compare(seen)
        self._seen = seen

    def _compare(self, seen: dict[int, tuple[int, int, int, int | None]]) -> None:
        for incarnation, now in seen.items():
            was = self._seen.get(incarnation)
            if was is None:
                if incarnation <= self._newest:
                    raise Violation(NOTHING_GOES_BACK, f"incarnation {incarnation} came again")
            elif now[0] < was[0] or now[1] < was[1] or now[2] < was[2]:
                raise Violation(NOTHING_GOES_BACK, f"a record went from {was[:3]} to {now[:3]}")
            elif now[3] != was[3] and now[2] == was[2]:
                raise Violation(WRITES_ARE_VERSIONED, f"body {was[3]} became {now[3]}")
        self._newest = max((self._newest, *seen))
