"""A character: what it keeps between logins, and what it has only during a visit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

import attrs

from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import Attribute, CharacterOption, CombatMode, Vital
from portalspace.sandbox.model.catalogue import PLAYER, PYREAL
from portalspace.sandbox.model.spells import Effect, Enchantment
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Creature, Thing
from portalspace.sandbox.schedule import NO_TASK, Task, Timer
from portalspace.world.motion import formulas
from portalspace.world.position import Position

if TYPE_CHECKING:
    from portalspace.sandbox.login.session import Session
    from portalspace.sandbox.model.realm import Realm

VITALS = (Vital.HEALTH, Vital.STAMINA, Vital.MANA)
VITAL_RANKS = 70
SKILL_RANKS = 45
PACK_SLOTS = 7

_FIRST_GUID = 0x5000_0001


@attrs.define(eq=False)
class Attack:
    target: Creature
    power: float
    task: Task = NO_TASK
    swinging: bool = False
    cancelled: bool = False


@attrs.define(eq=False)
class Offer:
    """One side of a secure trade."""

    partner: "Player"
    items: list[Thing] = attrs.Factory(list)
    accepted: bool = False


@attrs.define(eq=False)
class Fellowship:
    """The first member leads."""

    name: str
    share_experience: bool
    members: list["Player"]
    open: bool = False


@attrs.frozen
class Question:
    context: int
    answered: Callable[[bool], None]


@attrs.frozen
class Mishap:
    """How a script has arranged for the next action to go wrong."""

    how: Literal["error", "silence", "late"]
    error: int
    delay: float


@attrs.define(eq=False)
class Visit:
    """All that is forgotten at log-off."""

    known: dict[int, Thing] = attrs.Factory(dict)
    fading: dict[int, Timer] = attrs.Factory(dict)
    dazzled: bool = False
    in_portal_space: bool = True
    transit: Task = NO_TASK
    leaving: bool = False

    airborne: bool = False
    last_ground: Position | None = None
    jumped_at: float = float("-inf")
    shown_at: float = float("-inf")
    approaches: int = 0
    busy_until: float = float("-inf")

    combat_mode: CombatMode = CombatMode.NON_COMBAT
    attack: Attack | None = None
    selected: int = 0
    recovery: Task = NO_TASK

    container: Thing | None = None
    offer: Offer | None = None
    fellowship: Fellowship | None = None
    questions: dict[int, Question] = attrs.Factory(dict)
    questions_asked: int = 0
    mishap: Mishap | None = None


class Player(Creature):
    def __init__(self, realm: "Realm", number: int, form: m.CharacterCreate) -> None:
        super().__init__(realm, _FIRST_GUID + number, PLAYER)
        self.number = number
        self.name = form.name
        self.account = form.account
        self.attributes = {
            Attribute.STRENGTH: form.strength,
            Attribute.ENDURANCE: form.endurance,
            Attribute.QUICKNESS: form.quickness,
            Attribute.COORDINATION: form.coordination,
            Attribute.FOCUS: form.focus,
            Attribute.SELF: form.willpower,
        }
        self.health, self.stamina, self.mana = map(self.maximum, VITALS)
        self.experience = self.deaths = 0
        self.enchantments: list[Enchantment] = []
        self.options = {1: names.DEFAULT_OPTIONS1, 2: names.DEFAULT_OPTIONS2}
        self.friends: dict[int, Player] = {}
        self.friend_of: dict[int, Player] = {}
        self.left_at = 0.0
        self.session: Session | None = None
        self.visit = Visit()

    @property
    def max_health(self) -> int:
        return self.maximum(Vital.HEALTH)

    @property
    def busy(self) -> bool:
        visit = self.visit
        occupied = visit.in_portal_space or visit.leaving or self.realm.now < visit.busy_until
        return occupied or not self.alive

    @property
    def coins(self) -> int:
        return sum(item.amount for item in self.everything() if item.template is PYREAL)

    @property
    def capacity(self) -> int:
        strength = self.attributes[Attribute.STRENGTH] + self.bonus(Effect.STRENGTH)
        return formulas.carrying_capacity(strength)

    @property
    def load(self) -> float:
        return formulas.burden(self.burden, self.capacity)

    @property
    def run_rate(self) -> float:
        skill = self.attributes[Attribute.QUICKNESS] + SKILL_RANKS
        return formulas.run_rate(skill if self.stamina else 0, self.load)

    def maximum(self, vital: Vital) -> int:
        endurance = self.attributes[Attribute.ENDURANCE]
        if vital is Vital.HEALTH:
            return VITAL_RANKS + (endurance + 1) // 2
        return VITAL_RANKS + (self.attributes[Attribute.SELF] if vital is Vital.MANA else endurance)

    def current(self, vital: Vital) -> int:
        return (self.health, self.stamina, self.mana)[VITALS.index(vital)]

    def bonus(self, effect: Effect) -> int:
        """Enchantments of one category do not add up: the strongest counts."""
        spells = (enchantment.spell for enchantment in self.enchantments)
        return max((spell.amount for spell in spells if spell.effect is effect), default=0)

    def has_option(self, option: CharacterOption) -> bool:
        return option.is_set(self.options[1], self.options[2])

    def has_room_for(self, item: Thing) -> bool:
        is_pack = item.role is Role.PACK
        taken = sum((other.role is Role.PACK) == is_pack for other in self.packed)
        return taken < (PACK_SLOTS if is_pack else self.template.capacity)

    def audience(self) -> list["Player"]:
        return [self, *self.watchers.values()]

    def send(self, *messages: m.ServerMessage) -> None:
        if self.session:
            self.session.send(*messages)

    def inform(self, text: str, kind: names.ChatType = names.ChatType.BROADCAST) -> None:
        self.send(m.SystemChat(text, kind))

    def occupy(self, seconds: float) -> float:
        """Be too busy for anything else, for the time that this returns."""
        self.visit.busy_until = self.realm.now + seconds
        return seconds
