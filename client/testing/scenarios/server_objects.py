"""The server's side of the objects in `combined-races`, and all that it may say of each."""

from collections.abc import Callable

import attrs

from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.script import ARROW, PLAYER, RAT, STRANGER
from portalspace.world.position import Position

_SPOTS = (script.HERE, script.THERE, script.YONDER, script.NEARBY, script.AHEAD)
NAMES = {PLAYER: "the player", STRANGER: "the stranger", RAT: "the rat", ARROW: "the arrow"}


@attrs.define
class ServerObject:
    """The server's side of one object. Each public method gives its next message."""

    guid: int
    instance: int = 0
    stamp: int = 0
    teleports: int = 0
    forces: int = 0
    state: int = script.SOLID

    def appears(self) -> bytes:
        return script.create(self.guid, _SPOTS[self._next() % len(_SPOTS)], instance=self.instance)

    def is_reborn(self) -> bytes:
        self.instance += 1
        self.teleports = self.forces = 0
        return self.appears()

    def is_deleted(self) -> bytes:
        return script.delete(self.guid, instance=self.instance)

    def is_picked_up(self) -> bytes:
        return script.pick_up(self.guid, stamp=self._next(), instance=self.instance)

    def becomes_ours(self) -> bytes:
        return script.identify(self.guid)

    def moves(self) -> bytes:
        stamp = self._next()
        return self._position(_SPOTS[stamp % len(_SPOTS)], stamp, self.teleports, self.instance)

    def teleports_away(self) -> bytes:
        self.teleports += 1
        return self.moves()

    def is_forced(self) -> bytes:
        self.forces += 1
        return self.moves()

    def enters_a_portal(self) -> bytes:
        return script.announce_teleport(stamp=self.teleports + 1)

    def approaches(self) -> bytes:
        return script.approach(self.guid, script.NEARBY, stamp=self._next(), instance=self.instance)

    def freezes_or_thaws(self) -> bytes:
        return self._flip(script.FROZEN)

    def flies_or_drops(self) -> bytes:
        return self._flip(script.FLYING)

    def repeats_an_old_position(self) -> bytes:
        return self._position(script.ELSEWHERE, self.stamp, self.teleports, self.instance)

    def is_seen_before_its_teleport(self) -> bytes:
        return self._position(script.ELSEWHERE, self._next(), self.teleports - 1, self.instance)

    def moves_in_a_past_life(self) -> bytes:
        return self._position(script.ELSEWHERE, self._next(), self.teleports, self.instance - 1)

    def moves_in_its_next_life(self) -> bytes:
        return self._position(script.ELSEWHERE, self.stamp + 2, 0, self.instance + 1)

    def moves_and_only_then_is_reborn(self) -> tuple[bytes, bytes]:
        return self.moves_in_its_next_life(), self.is_reborn()

    def appears_in_a_past_life(self) -> bytes:
        return script.create(self.guid, script.ELSEWHERE, instance=(self.instance - 1) & 0xFFFF)

    def is_deleted_in_a_past_life(self) -> bytes:
        return script.delete(self.guid, instance=(self.instance - 1) & 0xFFFF)

    def repeats_an_old_state(self) -> bytes:
        return script.set_state(self.guid, script.FROZEN, stamp=0, instance=self.instance)

    def repeats_an_old_pick_up(self) -> bytes:
        return script.pick_up(self.guid, stamp=0, instance=self.instance)

    def learns_a_spell(self) -> bytes:
        return script.learn(self._next())

    def _position(self, at: Position, stamp: int, teleports: int, instance: int) -> bytes:
        return script.move(
            self.guid,
            at,
            stamp=stamp,
            teleports=teleports & 0xFFFF,
            forces=self.forces,
            instance=instance & 0xFFFF,
        )

    def _flip(self, state: int) -> bytes:
        self.state ^= state ^ script.SOLID
        return script.set_state(self.guid, self.state, stamp=self._next(), instance=self.instance)

    def _next(self) -> int:
        self.stamp += 1
        return self.stamp


_FOR_ALL = (
    ServerObject.appears,
    ServerObject.is_reborn,
    ServerObject.is_picked_up,
    ServerObject.moves,
    ServerObject.teleports_away,
    ServerObject.freezes_or_thaws,
    ServerObject.flies_or_drops,
    ServerObject.approaches,
    ServerObject.repeats_an_old_position,
    ServerObject.is_seen_before_its_teleport,
    ServerObject.moves_in_a_past_life,
)
News = Callable[[ServerObject], bytes | tuple[bytes, ...]]

NEWS: dict[int, tuple[News, ...]] = {
    PLAYER: (
        *_FOR_ALL,
        ServerObject.is_forced,
        ServerObject.enters_a_portal,
        ServerObject.becomes_ours,
        ServerObject.learns_a_spell,
        ServerObject.is_deleted,
    ),
    STRANGER: (ServerObject.appears, ServerObject.is_deleted, ServerObject.becomes_ours),
    RAT: (
        *_FOR_ALL,
        ServerObject.is_deleted,
        ServerObject.moves_in_its_next_life,
        ServerObject.moves_and_only_then_is_reborn,
        ServerObject.appears_in_a_past_life,
        ServerObject.is_deleted_in_a_past_life,
        ServerObject.repeats_an_old_state,
        ServerObject.repeats_an_old_pick_up,
    ),
    ARROW: (ServerObject.appears, ServerObject.flies_or_drops, ServerObject.moves),
}
