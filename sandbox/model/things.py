"""Objects and creatures."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal

from portalspace.net import messages as m
from portalspace.net.names import EquipMask, PhysicsState
from portalspace.sandbox.model.templates import Role, Template
from portalspace.sandbox.schedule import NO_TASK, Steps, Tasks
from portalspace.world.motion.commands import NON_COMBAT
from portalspace.world.motion.measures import cylinder_distance
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import ZERO, Vec3

if TYPE_CHECKING:
    from portalspace.sandbox.model.player import Player
    from portalspace.sandbox.model.realm import Realm

Stamp = Literal[
    "position", "movement", "state", "vector", "teleport", "control", "force", "looks", "action"
]

IN_HAND = EquipMask.MELEE_WEAPON | EquipMask.MISSILE_WEAPON | EquipMask.HELD
SOLID = PhysicsState.REPORT_COLLISIONS | PhysicsState.GRAVITY | PhysicsState.EDGE_SLIDE
_LOOSE = PhysicsState.ETHEREAL | PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY
_NOWHERE = Position(0, ZERO)


class Stamps(dict[Stamp, int]):
    def __missing__(self, name: Stamp) -> int:
        return 0

    def advance(self, name: Stamp) -> int:
        self[name] = self[name] + 1 & 0xFFFF
        return self[name]


class Thing:
    """It is on the land (`placed`), or has a `holder`, or is on its way between the two."""

    def __init__(self, realm: "Realm", guid: int, template: Template) -> None:
        self.realm = realm
        self.guid = guid
        self.template = template
        self.name = template.name
        self.tasks = Tasks(realm.schedule)

        self.instance = 0
        self.stamps = Stamps()
        self._counters: dict[tuple[str, int], int] = {}

        self.placed = False
        self.position = _NOWHERE
        self.velocity: Vec3 | None = None
        self.state = _LOOSE
        self.watchers: dict[int, Player] = {}
        self.when_gone: Callable[[], object] | None = None

        self.holder: Thing | None = None
        self.slot = 0
        self.amount = 1
        self.uses = template.uses
        self.contents: list[Thing] = []
        self.locked = template.locked
        self.viewer: Player | None = None
        self.restocking = NO_TASK

    @property
    def role(self) -> Role:
        return self.template.role

    @property
    def root(self) -> "Thing":
        """The outermost holder, or the thing itself."""
        return self.holder.root if self.holder else self

    @property
    def packed(self) -> list["Thing"]:
        return [item for item in self.contents if not item.slot]

    @property
    def equipment(self) -> list["Thing"]:
        return [item for item in self.contents if item.slot]

    @property
    def in_hand(self) -> "Thing | None":
        return self.worn_at(IN_HAND)

    @property
    def value(self) -> int:
        return self.template.value * self.amount

    @property
    def burden(self) -> int:
        return self.template.burden * self.amount + sum(item.burden for item in self.contents)

    @property
    def attuned(self) -> bool:
        return self.template.attuned or any(item.attuned for item in self.contents)

    def worn_at(self, slots: int) -> "Thing | None":
        return next((item for item in self.contents if item.slot and item.slot & slots), None)

    def everything(self) -> Iterator["Thing"]:
        """All that it holds, however deep."""
        for item in self.contents:
            yield item
            yield from item.everything()

    def find(self, guid: int) -> "Thing | None":
        return next((item for item in self.everything() if item.guid == guid), None)

    def has_room_for(self, item: "Thing") -> bool:
        return item.role is not Role.PACK and len(self.contents) < self.template.capacity

    def put(self, item: "Thing", index: int = 0, slot: int = 0) -> None:
        item.detach()
        item.holder, item.slot = self, slot
        self.contents.insert(max(index, 0), item)

    def detach(self) -> None:
        if self.holder:
            self.holder.contents.remove(self)
        self.holder, self.slot = None, 0

    def gap_to(self, other: "Thing") -> float:
        """The distance between the two bodies. Everything here has a human's size."""
        offset = self.position.offset_to(other.position)
        return cylinder_distance(offset, 2 * HUMAN.radius, HUMAN.height, HUMAN.height)

    def count_change(self, kind: str, key: int) -> int:
        """The byte that numbers the changes of one property."""
        count = self._counters[kind, key] = self._counters.get((kind, key), -1) + 1 & 0xFF
        return count

    def audience(self) -> list["Player"]:
        return list(self.watchers.values())

    def broadcast(self, message: m.ServerMessage, within: float | None = None) -> None:
        payload = m.encode(message)
        for player in self.audience():
            if player.session and (
                within is None or self.position.distance_to(player.position) <= within
            ):
                player.session.send_bytes(payload, message.queue)

    def noticed(self) -> None:
        """A player has come to know of it."""


class Creature(Thing):
    """Its `habit` runs only while some player knows of it."""

    def __init__(self, realm: "Realm", guid: int, template: Template) -> None:
        super().__init__(realm, guid, template)
        self.state = SOLID
        self.health = template.health
        self.stance = NON_COMBAT
        self.motion: m.Motion = m.InterpretedMotion()
        self.echoed: m.Motion | None = None  # The last motion that was its own client's doing.
        self.home = _NOWHERE
        self.walking = False
        self.foe: Player | None = None
        self.habit: Callable[[Creature], Steps] | None = None
        self._doing = NO_TASK

    @property
    def max_health(self) -> int:
        return self.template.health

    @property
    def alive(self) -> bool:
        return self.placed and self.health > 0

    def do(self, steps: Steps) -> None:
        """Drop whatever it was doing, and go back to its habit afterwards."""
        self._doing.cancel()
        self.walking = False
        self._doing = self.tasks.start(self._then_habit(steps))

    def noticed(self) -> None:
        if self.habit and self.alive and not self._doing.running:
            self._doing = self.tasks.start(self.habit(self))

    def _then_habit(self, steps: Steps) -> Steps:
        yield from steps
        if self.habit and self.alive:
            yield from self.habit(self)
