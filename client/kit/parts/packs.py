"""Making room in the packs, by stacking and salvaging."""

import logging
from functools import partial

import attrs

from portalspace import ActionRefused, CharacterDead, Client, Entity, PartlyDone, TooBusy
from portalspace.kit.arbiter import Chore, Part
from portalspace.kit.loot.rules import LootAction
from portalspace.kit.object_classes import ObjectClass
from portalspace.kit.parts import common
from portalspace.kit.parts.looting import Looting

logger = logging.getLogger("portalspace.kit")

_PARTING = LootAction.SELL, LootAction.SALVAGE
_AFTER_A_REFUSAL = 600.0


@attrs.define
class Stacking(Part):
    """Merges stacks. What `looting` took to sell is kept apart from the character's own."""

    looting: Looting | None = None
    _shunned: common.Shunned = attrs.field(factory=common.Shunned, init=False)

    def chore(self, client: Client) -> Chore | None:
        with_room: dict[object, Entity] = {}
        for item in client.inventory:
            if _room_in(item) > 0 and not self._shunned.has(client, item.guid):
                into = with_room.setdefault((item.wcid, item.name, self._fate(item)), item)
                if into is not item:
                    small, large = sorted((item, into), key=lambda each: each.stack_size)
                    run = partial(self._merge, client, small, large)
                    return Chore(f"stacking {item.name}", "two stacks have room", run)
        return None

    def _fate(self, item: Entity) -> LootAction | None:
        action = self.looting.haul.action_for(item) if self.looting else None
        return action if action in _PARTING else None

    async def _merge(self, client: Client, stack: Entity, into: Entity) -> None:
        if self.looting and (fate := self._fate(into)):
            self.looting.haul.note(client, into, fate, min(stack.stack_size, _room_in(into)))
        try:
            await client.merge(stack, into)
        except (CharacterDead, TooBusy):
            raise
        except ActionRefused:
            self._shunned.add(client, stack.guid, _AFTER_A_REFUSAL)
            raise


def _room_in(stack: Entity) -> int:
    return (stack.description.max_stack_size or 1) - stack.stack_size


@attrs.define
class Salvaging(Part):
    """Salvages what `looting` took for that, and combines the bags as its profile says.

    It needs an Ust. It leaves alone any bag that it did not make or loot.
    """

    looting: Looting
    _shunned: common.Shunned = attrs.field(factory=common.Shunned, init=False)

    def chore(self, client: Client) -> Chore | None:
        items, why = self._looted_for(client, LootAction.SALVAGE)[:1], "the loot profile says so"
        if not items and (profile := self.looting.profile):
            items = profile.salvage.next_to_combine(self._looted_for(client, LootAction.KEEP))
            why = "the bags can be combined"
        if not items:
            return None
        if not client.carried(where=lambda item: common.is_a(item, ObjectClass.UST)):
            if not self._shunned.has(client, "Ust"):
                self._shunned.add(client, "Ust", _AFTER_A_REFUSAL)
                logger.warning("%r cannot be salvaged without an Ust", items[0].name)
            return None
        return Chore(f"salvaging {items[0].name}", why, partial(self._salvage, client, items))

    def _looted_for(self, client: Client, action: LootAction) -> list[Entity]:
        items = self.looting.haul.items(client, action)
        return [item for item in items if not self._shunned.has(client, item.guid)]

    async def _salvage(self, client: Client, items: list[Entity]) -> None:
        try:
            # A profile fills a bag with the fewest others that reach 100 units, as VTank does.
            bags = await client.salvage(*items, spill=True)
        except (CharacterDead, PartlyDone, TooBusy):
            raise
        except ActionRefused:
            self._shunned.add(client, items[0].guid, _AFTER_A_REFUSAL)
            raise
        for bag in bags:
            self.looting.haul.note(client, bag, LootAction.KEEP)
