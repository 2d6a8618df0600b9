"""The record of what a bot has looted, which is all that it may sell or salvage."""

from collections.abc import Iterable

import attrs

from portalspace import Client, Entity
from portalspace.kit.loot.rules import LootAction
from portalspace.kit.parts import common

_REMEMBERED = 900.0
"""How long a record outlives its item, which may be on the character's corpse."""


@attrs.define
class _Looted:
    name: str
    amount: int
    action: LootAction
    seen: float


class Haul:
    """What was looted, and what for. Nothing that has a name in `keep` is ever recorded."""

    def __init__(self, keep: str | Iterable[str] = ()) -> None:
        self._keep = common.to_names(keep)
        self._records: dict[int, _Looted] = {}

    def note(self, client: Client, item: Entity, action: LootAction, more: int = 0) -> None:
        """`more` is how many of the same loot are about to be merged into the item."""
        if common.folded(item.name) not in self._keep:
            amount = item.stack_size + more
            self._records[item.guid] = _Looted(item.name, amount, action, client.now)

    def forget(self, item: Entity) -> None:
        self._records.pop(item.guid, None)

    def action_for(self, item: Entity) -> LootAction | None:
        """None unless the item is loot. A stack that anything else was added to is not."""
        record = self._records.get(item.guid)
        if record is None or item.wielder_guid or item.name != record.name:
            return None
        return record.action if item.stack_size <= record.amount else None

    def items(self, client: Client, action: LootAction) -> list[Entity]:
        """The packed items that were looted for that."""
        if not any(record.action is action for record in self._records.values()):
            return []
        return [item for item in client.inventory if self.action_for(item) is action]

    def review(self, client: Client) -> None:
        """Forgets what is long gone, and what has been put on: that is no longer loot."""
        now = client.now
        for item in client.carried() if self._records else ():
            if item.wielder_guid:
                self.forget(item)
            elif record := self._records.get(item.guid):
                record.seen = now
        since = now - _REMEMBERED
        self._records = {guid: each for guid, each in self._records.items() if each.seen > since}
