"""A described character in the world, with the test answering as ACE does."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import EntityEvent
from portalspace.actors.protocol.lifetime import Transmit
from portalspace.actors.protocol.steering import SetAbilities
from portalspace.net import messages as m
from portalspace.net.names import Advancement, ItemType, ObjectFlag, PropertyInt, Skill
from portalspace.net.names import EnchantmentType as Does
from portalspace.world.motion.orders import Target
from portalspace.world.rules.skills import Formula, SkillRule
from portalspace.world.rules.spells import School, SpellFlags, SpellRule
from portalspace.world.rules.tables import Tables
from tests.actors.directory.support import HOME, ME, Stage, at, create

BOB = 0x5000_0002
APPLE, CORPSE, DOOR, GEM, PACK, RAT, SHOP, WAND = range(0x8000_0010, 0x8000_0018)
STRENGTH_SELF, FLAME_BOLT, RING = 2, 27, 1785

TABLES = Tables(
    spells={
        spell: SpellRule(spell, name, School.WAR, 5, 1, SpellFlags(flags), types)
        for spell, name, flags, types in (
            (STRENGTH_SELF, "Strength Self I", 0xC, 16),
            (FLAME_BOLT, "Flame Bolt I", 0x101, 16),
            (RING, "Ring of Fire", 0x101, 0),
        )
    },
    skills={
        skill: SkillRule(skill, skill.name, untrained, Formula(attributes, divisor))
        for skill, untrained, attributes, divisor in (
            (Skill.RUN, True, (3,), 1),
            (Skill.HEAVY_WEAPONS, True, (1, 4), 3),
            (Skill.MELEE_DEFENSE, True, (3, 4), 3),
            (Skill.WAR_MAGIC, False, (5, 6), 4),
        )
    },
    vitals={1: Formula((2,), 1), 3: Formula((2,), 1), 5: Formula((6,), 1)},
)


def attribute(value):
    return m.AttributeRecord(starting_value=value)


DESCRIPTION = m.PlayerDescription(
    player_guid=ME,
    ints={PropertyInt.LEVEL: 7, PropertyInt.ENCUMBRANCE_VAL: 3000, PropertyInt.COIN_VALUE: 100},
    strings={1: "Me"},
    attributes=m.Attributes(
        strength=m.AttributeRecord(starting_value=30, ranks=10),
        endurance=attribute(45),
        quickness=attribute(100),
        coordination=attribute(80),
        focus=attribute(60),
        willpower=attribute(20),
        health=m.VitalRecord(ranks=2, current=25),
        stamina=m.VitalRecord(current=45),
        mana=m.VitalRecord(current=20),
    ),
    skills={
        Skill.RUN: m.SkillRecord(advancement=Advancement.TRAINED, ranks=5),
        Skill.JUMP: m.SkillRecord(advancement=Advancement.TRAINED),
        Skill.HEAVY_WEAPONS: m.SkillRecord(advancement=Advancement.SPECIALIZED, starting_value=10),
        Skill.MELEE_DEFENSE: m.SkillRecord(),
        Skill.WAR_MAGIC: m.SkillRecord(),
    },
    spells=dict.fromkeys(TABLES.spells, 2.0),
    options=m.SavedOptions(options1=0x2),
    inventory=(m.ContainedItem(APPLE),),
)


def thing(guid, name, position=None, **weenie):
    made = create(guid, position, name=name)
    return attrs.evolve(made, weenie=m.WeenieDesc(name=name, **weenie))


def item(guid, name, container=ME, **weenie):
    return thing(guid, name, container_guid=container, **weenie)


def corpse(guid=CORPSE, east=1.0):
    return thing(guid, "Corpse", at(east), flags=ObjectFlag.CORPSE, item_capacity=120)


def door(east=1.0):
    return thing(DOOR, "Door", at(east), flags=ObjectFlag.DOOR)


def creature(guid, name, flags, east=1.5):
    return thing(guid, name, at(east), item_type=ItemType.CREATURE, flags=flags)


def bob():
    return creature(BOB, "Bob", ObjectFlag.PLAYER)


def rat():
    return creature(RAT, "Rat", ObjectFlag.ATTACKABLE)


def own(key, value):
    return m.PrivateUpdatePropertyInt(key=key, value=value)


def enchantment(spell, does, key, value, **fields):
    if not does & Does.MULTIPLICATIVE:
        does |= Does.ADDITIVE
    fields.setdefault("category", spell)
    sent = m.Enchantment(spell=spell, stat_type=does, stat_key=key, stat_value=value, **fields)
    return m.MagicUpdateEnchantment(sent)


class Play(Stage):
    """Each message is a turn of its own, as when every one comes in its own packet.

    A message comes after the server has read the latest request. A list of them is its immediate
    reply, which comes between the request's two pings. `sent` leaves the pings out.
    """

    def __init__(self, *scenery, capacity=102, **options):
        self.abilities = []
        self._pings = self._pongs = self._closing_ping = 0
        super().__init__(enter=False, **options)
        self.character = self.dispatcher.actor_at(self.crew.character)
        me = thing(ME, "Me", HOME, item_type=16, flags=ObjectFlag.PLAYER, item_capacity=capacity)
        apples = item(APPLE, "Apple", wcid=258, stack_size=3, max_stack_size=10)
        self.hear(DESCRIPTION, m.PlayerCreate(ME), me, apples, *scenery)
        self.at_login = list(self.host.events)
        self.host.events.clear()
        self.sent.clear()

    def before(self, sender, to, message):
        if isinstance(message, Transmit):
            others = [each for each in message.messages if not isinstance(each, m.PingRequest)]
            self.sent += others
            self._pings += len(message.messages) - len(others)
            if len(message.messages) == 3:
                self._closing_ping = self._pings
        if isinstance(message, SetAbilities):
            self.abilities.append((to.name, message.abilities))

    @property
    def state(self):
        return self.host.snapshot.character

    def target(self, guid):
        return Target(guid, self.entities[guid].incarnation)

    def start(self, action, timeout=None):
        request = self.host.perform(action, timeout)
        self.wait(0)
        return request

    def cancel(self, request):
        self.host.abandon(request)
        self.wait(0)

    def hear(self, *messages):
        for message in messages:
            closing = self._closing_ping
            if isinstance(message, list):
                self.pong(closing - 1)
                super().hear(*message)
                self.pong(closing)
            else:
                self.pong(closing)
                super().hear(message)

    def pong(self, up_to):
        while self._pongs < up_to:
            self._pongs += 1
            super().hear(m.PingResponse())

    def answer(self, *messages):
        """The messages, then the response to every ping that is waiting."""
        self.hear(*messages)
        while self._pongs < self._pings:
            self.pong(self._pings)

    def result(self, request):
        outcome = self.outcome(request)
        assert outcome is not None, "the action has not ended"
        if outcome.error:
            raise outcome.error
        return outcome.result

    def do(self, action, *answers):
        request = self.start(action)
        self.answer(*answers)
        return self.result(request)

    def news(self, *messages):
        """The events that the messages cause, other than those of entities."""
        self.host.events.clear()
        self.hear(*messages)
        return [event for event in self.events(Event) if not isinstance(event, EntityEvent)]

    def timers(self):
        seat = self.dispatcher._seats[self.crew.character]
        return seat.timers.next_due()
