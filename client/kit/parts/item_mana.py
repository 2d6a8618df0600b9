"""Keeping mana in what is worn."""

import logging
import math
from functools import partial

import attrs
from attrs.validators import gt

from portalspace import ActionRefused, CharacterDead, Client, TooBusy
from portalspace.kit.arbiter import Chore, Part
from portalspace.kit.object_classes import ObjectClass
from portalspace.kit.parts import common

logger = logging.getLogger("portalspace.kit")


@attrs.define(kw_only=True)
class Recharging(Part):
    """Asks after what is worn `every` so many seconds, and uses a charged stone if any is low.

    It never charges a stone, since that destroys an item.
    """

    below: float = attrs.field(default=0.3, validator=common.FRACTION)
    every: float = attrs.field(default=120.0, validator=gt(0.0))
    _due: float = attrs.field(default=-math.inf, init=False)
    _has_warned: bool = attrs.field(default=False, init=False)

    def chore(self, client: Client) -> Chore | None:
        if client.now < self._due:
            return None
        return Chore("checking item mana", "it is time", partial(self._check, client))

    async def _check(self, client: Client) -> None:
        for item in client.equipment:
            mana = await client.item_mana(item)
            if mana is not None and mana < self.below:
                is_charged = await _use_a_stone(client)
                if not (is_charged or self._has_warned):
                    logger.warning("%r is low on mana, and no stone is charged", item.name)
                self._has_warned = not is_charged
                break
        self._due = client.now + self.every


async def _use_a_stone(client: Client) -> bool:
    for stone in client.carried(where=lambda item: common.is_a(item, ObjectClass.MANA_STONE)):
        try:
            await client.recharge(stone)
            return True
        except (CharacterDead, TooBusy):
            raise
        except ActionRefused:
            continue  # It is empty.
    return False
