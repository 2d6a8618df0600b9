"""Choosing whom to fight."""

from collections.abc import Callable
from functools import partial

import attrs
from attrs.validators import gt

from portalspace import (
    ActionError,
    AttackEvaded,
    CharacterDead,
    Client,
    DamageTaken,
    Entity,
    Event,
    Killed,
    NotInWorld,
    OutOfAmmunition,
    TooBusy,
)
from portalspace.kit.arbiter import Chore, Part
from portalspace.kit.parts import common
from portalspace.kit.parts.tactics import Tactics

_GRUDGE = 8.0
"""How long a creature counts as an attacker after its last blow."""


@attrs.define
class _Fighting(Part):
    tactics: Tactics = attrs.Factory(Tactics)
    _shunned: common.Shunned = attrs.field(factory=common.Shunned, init=False)

    def prepare(self, client: Client) -> None:
        self.tactics.prepare(client)

    def _fight_one(
        self, client: Client, within: float, is_foe: Callable[[Entity], bool], why: str, shun: float
    ) -> Chore | None:
        """The foe of an interrupted fight comes first, and then the nearest that is in sight."""
        near = client.find(kind="monster", within=within, where=is_foe)
        for foe in sorted(near, key=lambda each: each.guid != self.tactics.foe_guid):
            is_pet = foe.description.pet_owner_guid
            if not (is_pet or self._shunned.has(client, foe.guid)) and client.can_see(foe):
                return Chore(f"fighting {foe.name}", why, partial(self._fight, client, foe, shun))
        return None

    async def _fight(self, client: Client, foe: Entity, shun: float) -> None:
        try:
            await self.tactics.fight(client, foe)
        except (CharacterDead, NotInWorld, OutOfAmmunition, TooBusy):
            raise
        except ActionError:
            self._shunned.add(client, foe.guid, shun)
            raise


@attrs.define
class Hunting(_Fighting):
    """Attacks the monsters named in `prey`, or any, that are in sight and `within` metres.

    One that it fails to fight is left alone for a minute.
    """

    prey: tuple[str, ...] = attrs.field(default=(), converter=common.to_names, kw_only=True)
    within: float = attrs.field(default=15.0, validator=gt(0.0), kw_only=True)

    def chore(self, client: Client) -> Chore | None:
        return self._fight_one(client, self.within, self._is_prey, "it is prey", shun=60.0)

    def _is_prey(self, monster: Entity) -> bool:
        return not self.prey or common.folded(monster.name) in self.prey


@attrs.define
class Defending(_Fighting):
    """Fights any monster that strikes or shoots at the character. It never fights a player."""

    listens_to = DamageTaken, AttackEvaded, Killed

    within: float = attrs.field(default=30.0, validator=gt(0.0), kw_only=True)
    _last_blows: dict[str, float] = attrs.field(factory=dict, init=False)

    def notice(self, client: Client, event: Event) -> None:
        if isinstance(event, DamageTaken | AttackEvaded):
            self._last_blows[event.attacker] = event.time
        else:
            # A blow gives only a name, so the dead one's namesakes must strike for themselves.
            self._last_blows.clear()

    def chore(self, client: Client) -> Chore | None:
        since = client.now - _GRUDGE
        blows = self._last_blows = {name: at for name, at in self._last_blows.items() if at > since}
        if not blows:
            return None
        return self._fight_one(client, self.within, lambda it: it.name in blows, "it attacks", 5.0)
