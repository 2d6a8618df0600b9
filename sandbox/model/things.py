"""The realm and what is in it: things, creatures and players. They all refer to each other."""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterator
from random import Random
from typing import Literal, Protocol

import attrs

from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import (
    Advancement,
    Attribute,
    CharacterOption,
    CombatMode,
    EquipMask,
    PhysicsState,
    Skill,
    Vital,
)
from portalspace.sandbox.model.catalogue import PLAYER, PYREAL, TEMPLATES
from portalspace.sandbox.model.grid import Grid
from portalspace.sandbox.model.spells import SPELLS, Effect, Enchantment, Spell
from portalspace.sandbox.model.stamps import Stamps
from portalspace.sandbox.model.tables import EXPERIENCE, TABLES
from portalspace.sandbox.model.templates import Role, Template
from portalspace.sandbox.schedule import NO_TASK, Routine, Schedule, Task, Tasks, Timer
from portalspace.sandbox.settings import Settings
from portalspace.world.geometry import Geometry
from portalspace.world.motion import formulas
from portalspace.world.motion.commands import NON_COMBAT
from portalspace.world.motion.measures import cylinder_distance
from portalspace.world.position import Position
from portalspace.world.rules.skills import SPECIALIZED_BONUS
from portalspace.world.vectors import ZERO, Vec3

IN_HAND = EquipMask.MELEE_WEAPON | EquipMask.MISSILE_WEAPON | EquipMask.HELD | EquipMask.TWO_HANDED
SOLID = PhysicsState.REPORT_COLLISIONS | PhysicsState.GRAVITY | PhysicsState.EDGE_SLIDE
VITALS = (Vital.HEALTH, Vital.STAMINA, Vital.MANA)
VITAL_BONUS = 70  # Every character has this much of each vital on top of what it would in the game.
SKILL_RANKS = 45
PACK_SLOTS = 7

_FIRST_PLAYER_GUID = 0x5000_0001
_FIRST_THING_GUID = 0x8000_0001
_LOOSE = PhysicsState.ETHEREAL | PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY
_NOWHERE = Position(0, ZERO)


class Recipient(Protocol):
    """A player's session, as far as the game needs it."""

    def send(self, *messages: m.ServerMessage) -> None: ...

    def send_bytes(self, payload: bytes, queue: int) -> None: ...


class Realm:
    """`characters` and `online` are keyed by lower-case name. Only its holder lists an item."""

    def __init__(self, settings: Settings, schedule: Schedule, geometry: Geometry) -> None:
        self.geometry = geometry
        self.settings = settings
        self.schedule = schedule
        self.tasks = Tasks(schedule)
        self.random = Random(f"realm {settings.seed}")
        self.things: dict[int, Thing] = {}
        self.things_by_place: Grid[Thing] = Grid()
        self.players_by_place: Grid[Player] = Grid()
        self.characters: dict[str, Player] = {}
        self.online: dict[str, Player] = {}
        # What there can be here, which a script may add to.
        self.templates, self.spells = dict(TEMPLATES), dict(SPELLS)
        self._guids = itertools.count(_FIRST_THING_GUID)

    @property
    def now(self) -> float:
        return self.schedule.now

    def make(self, template: Template, amount: int = 1) -> "Thing":
        thing = (Creature if template.health else Thing)(self, next(self._guids), template)
        thing.amount = amount
        return thing

    def make_stacks(self, template: Template, amount: int) -> list["Thing"]:
        size = template.max_stack
        return [self.make(template, min(left, size)) for left in range(amount, 0, -size)]

    def fill(self, holder: "Thing", items: tuple[tuple[Template, int], ...]) -> None:
        holder.contents = []
        for template, amount in reversed(items):
            holder.put(self.make(template, amount))


class Thing:
    """It is on the land (`placed`), or has a `holder`, or is on its way between the two."""

    def __init__(self, realm: Realm, guid: int, template: Template) -> None:
        self.realm = realm
        self.guid = guid
        self.template = template
        self.name, self.description = template.name, template.description
        self.setup = realm.geometry.setup(template.setup)
        self.tasks = Tasks(realm.schedule)

        self.instance = 0
        self.stamps = Stamps()
        self._counters: dict[tuple[str, int], int] = {}

        self.placed = False
        self.position = _NOWHERE
        self.velocity: Vec3 | None = None
        self.state = _LOOSE
        self.stance = NON_COMBAT
        self.motion: m.Motion = m.InterpretedMotion()
        self.echoed: m.Motion | None = None  # The last motion that was its own client's doing.
        self.watchers: dict[int, Player] = {}
        self.when_gone: Callable[[], object] | None = None

        self.holder: Thing | None = None
        self.slot = 0
        self.amount = 1
        self.uses = template.uses
        self.contents: list[Thing] = []
        self.locked = template.locked
        self.viewer: Player | None = None
        self.reset = NO_TASK
        self.swing = NO_TASK
        self.shut_at = float("-inf")
        self.second_hand = False
        self.material, self.workmanship = template.material, template.workmanship
        self.charge: float = template.mana
        self.claim: Claim | None = None
        self.times_tinkered = 0
        self.inscription: tuple[str, Player] | None = None
        self.pages = [m.Page(author="A stranger", text=text) for text in template.pages]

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
        """The distance between the two bodies."""
        offset, one, two = self.position.offset_to(other.position), self.setup, other.setup
        return cylinder_distance(offset, one.radius + two.radius, one.height, two.height)

    def count_change(self, kind: str, key: int) -> int:
        """The byte that numbers the changes of one property."""
        count = self._counters[kind, key] = self._counters.get((kind, key), -1) + 1 & 0xFF
        return count

    def audience(self) -> list["Player"]:
        return list(self.watchers.values())

    def broadcast(
        self, message: m.ServerMessage, within: float | None = None, kind: int | None = None
    ) -> None:
        """A line that has a `kind` does not reach those who have squelched it."""
        payload = m.encode(message)
        for player in self.audience():
            if kind is not None and player.ignores(self, kind):
                continue
            if player.session and (
                within is None or self.position.distance_to(player.position) <= within
            ):
                player.session.send_bytes(payload, message.queue)

    def noticed(self) -> None:
        """A player has come to know of it."""


class Creature(Thing):
    """Its `habit` runs only while some player knows of it."""

    def __init__(self, realm: Realm, guid: int, template: Template) -> None:
        super().__init__(realm, guid, template)
        self.state = SOLID
        self.health = template.health
        self.home = _NOWHERE
        self.walking = False
        self.foe: Player | None = None
        self.habit: Callable[[Creature], Routine] | None = None
        self._doing = NO_TASK

    @property
    def max_health(self) -> int:
        return self.template.health

    @property
    def alive(self) -> bool:
        return self.placed and self.health > 0

    def do(self, steps: Routine) -> None:
        """Drop whatever it was doing, and go back to its habit afterwards."""
        self._doing.cancel()
        self.walking = False
        self._doing = self.tasks.start(self._then_habit(steps))

    def noticed(self) -> None:
        if self.habit and self.alive and not self._doing.running:
            self._doing = self.tasks.start(self.habit(self))

    def _then_habit(self, steps: Routine) -> Routine:
        yield from steps
        if self.habit and self.alive:
            yield from self.habit(self)


@attrs.frozen
class Claim:
    """Who may open a corpse, until it is first closed or the claim `ends`."""

    victim: Creature
    killer: Creature | None
    ends: float
    guests: list["Player"] = attrs.Factory(list)


@attrs.define(eq=False)
class Attack:
    target: Creature
    power: float
    task: Task = NO_TASK
    swinging: bool = False
    next_blow_at: float | None = None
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
class Trespass:
    """A report of a position that no honest client could make."""

    fault: Literal["through a wall", "wrong cell"]
    before: Position
    reported: Position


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
    loaded_at: float = float("-inf")
    arrival: Task = NO_TASK
    leaving: bool = False

    airborne: bool = False
    last_ground: Position | None = None
    jumped_at: float = float("-inf")
    shown_at: float = float("-inf")
    approaches: int = 0
    busy_until: float = float("-inf")

    combat_mode: CombatMode = CombatMode.NON_COMBAT
    attack: Attack | None = None
    attacks_begun: int = 0
    fought_player_at: float = float("-inf")
    selected: int = 0
    recovery: Task = NO_TASK

    container: Thing | None = None
    offer: Offer | None = None
    fellowship: Fellowship | None = None
    questions: dict[int, Question] = attrs.Factory(dict)
    questions_asked: int = 0
    mishap: Mishap | None = None
    unlucky: bool = False
    burning: Task = NO_TASK
    dying: Task = NO_TASK
    away: bool = False
    # Whose corpses it may loot, and until when.
    consents: dict["Player", float] = attrs.Factory(dict)
    # The thing that was last looked at, when that was, and the last one that showed itself.
    appraised: tuple[int, float] = (0, 0.0)
    understood: int = 0


class Player(Creature):
    def __init__(self, realm: Realm, number: int, form: m.CharacterCreate) -> None:
        super().__init__(realm, _FIRST_PLAYER_GUID + number, PLAYER)
        self.number = number
        self.name = form.name
        self.account = form.account
        self.attributes: dict[int, int] = {
            Attribute.STRENGTH: form.strength,
            Attribute.ENDURANCE: form.endurance,
            Attribute.QUICKNESS: form.quickness,
            Attribute.COORDINATION: form.coordination,
            Attribute.FOCUS: form.focus,
            Attribute.SELF: form.willpower,
        }
        self.level = PLAYER.level
        self.unspent = self.credits = 0
        # The experience that has gone into each ("attribute", "vital" or "skill", id).
        self.spent: Counter[tuple[str, int]] = Counter()
        self.vitae = 100  # in per cent
        self.vitae_worked_off = 0
        self.in_training = False  # It cannot recall until it has left the academy.
        self.health, self.stamina, self.mana = map(self.maximum, VITALS)
        self.skills = list(form.skills)
        self.ranks: dict[int, int] = {}
        self.spells: dict[int, Spell] = {}
        self.experience = self.deaths = 0
        self.enchantments: list[Enchantment] = []
        self.options = {1: names.DEFAULT_OPTIONS1, 2: names.DEFAULT_OPTIONS2}
        self.friends: dict[int, Player] = {}
        self.friend_of: dict[int, Player] = {}
        self.patron: Player | None = None
        self.vassals: list[Player] = []
        self.message_of_the_day = ""
        self.away_message = ""
        self.squelched: dict[Player, bool] = {}  # True if the whole account is
        self.filtered: set[int] = set()
        self.quests: set[str] = set()
        self.entered_at = float("-inf")
        self.left_at = 0.0
        self.trespasses: deque[Trespass] = deque(maxlen=realm.settings.message_history)
        self.session: Recipient | None = None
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
    def monarch(self) -> "Player":
        """The character itself, if it has no patron."""
        top = self
        while top.patron:
            top = top.patron
        return top

    @property
    def followers(self) -> list["Player"]:
        found = list(self.vassals)
        for follower in found:
            found += follower.vassals
        return found

    @property
    def allies(self) -> list["Player"]:
        """The whole allegiance with its monarch first, or nobody."""
        return [self.monarch, *self.monarch.followers] if self.patron or self.vassals else []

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
        return formulas.run_rate(self.skill(Skill.RUN) if self.stamina else 0, self.load)

    def skill(self, key: int) -> int:
        return (self.base_skill(key) * self.vitae + 50) // 100

    def base_skill(self, key: int) -> int:
        training = self.skills[key]
        own = self.ranks.get(key, 0) + SPECIALIZED_BONUS * (training == Advancement.SPECIALIZED)
        return own + TABLES.skills[key].formula_at(training).apply(self.attributes)

    def maximum(self, vital: Vital) -> int:
        return (self._unharmed_maximum(vital) * self.vitae + 50) // 100

    def _unharmed_maximum(self, vital: Vital) -> int:
        key = vital - 1
        ranks = EXPERIENCE.vital.rank(self.spent["vital", key])
        return VITAL_BONUS + ranks + TABLES.vitals[key].apply(self.attributes)

    def current(self, vital: Vital) -> int:
        return (self.health, self.stamina, self.mana)[VITALS.index(vital)]

    def bonus(self, effect: Effect) -> int:
        """Enchantments of one category do not add up: the strongest counts."""
        spells = (enchantment.spell for enchantment in self.enchantments)
        return max((spell.amount for spell in spells if spell.effect is effect), default=0)

    def is_trained(self, skill: int) -> bool:
        return self.skills[skill] >= Advancement.TRAINED

    def fails_check(self) -> bool:
        """Whether a script has arranged for this test of skill or luck to fail."""
        fails, self.visit.unlucky = self.visit.unlucky, False
        return fails

    def ignores(self, speaker: Thing, kind: int) -> bool:
        if speaker is self:
            return False
        account = speaker.account if isinstance(speaker, Player) else None
        return kind in self.filtered or any(
            other is speaker or (whole_account and other.account == account)
            for other, whole_account in self.squelched.items()
        )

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
