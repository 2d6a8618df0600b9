"""Every sort of thing in the sandbox. The figures and class ids are its own, the coin's aside."""

from typing import Any

from portalspace.net.names import EquipMask, ItemType, Skill
from portalspace.sandbox.model import components
from portalspace.sandbox.model.templates import Reply, Role, Template
from portalspace.sandbox.worlds import dungeon
from portalspace.sandbox.worlds.terrain import spot
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

PLACES = {
    "town": spot(),
    "lake": spot(-150, -85, heading=235),
    "cliff": spot(160, 0, heading=270),
    "dungeon": Position(0x01F0_0100, Vec3(30.0, -30.0, 0.0)),
}

ACADEMY = {
    "start": dungeon.place("s").facing(90),
    "rats": dungeon.place("r"),
    "pit": dungeon.place("p"),
    "drudges": dungeon.place("d"),
    "key": dungeon.place("k"),
    "vault": dungeon.place("v"),
    "exit": dungeon.place("x"),
}
"""Places in the academy's dungeon."""

_ARROWS, _BOLTS = 1, 2
_GOLD, _IRON = 60, 61
_FIRST_WCID = 60_000
TEMPLATES: dict[str, Template] = {}


def _sort(name: str, item_type: ItemType, role: Role = Role.GOODS, **traits: Any) -> Template:
    wcid = traits.pop("wcid", _FIRST_WCID + len(TEMPLATES))
    template = TEMPLATES[name.lower()] = Template(name, wcid, item_type, role, **traits)
    return template


def _being(name: str, role: Role, health: int = 50, **traits: Any) -> Template:
    return _sort(name, ItemType.CREATURE, role, health=health, use_radius=3.0, **traits)


# fmt: off
PYREAL = _sort("Pyreal", ItemType.MONEY, wcid=273, value=1, max_stack=25_000)
APPLE = _sort("Apple", ItemType.FOOD, Role.FOOD, value=5, burden=20, max_stack=100, restores=10,
              description="Crisp, and good for stamina.")
BREAD = _sort("Bread", ItemType.FOOD, Role.FOOD, value=8, burden=30, max_stack=100, restores=25)
HEALING_KIT = _sort("Healing Kit", ItemType.MISC, Role.HEALING_KIT, value=40, burden=50, uses=20,
                    restores=30, description="Use it on yourself or on another player.")
KEY = _sort("Iron Key", ItemType.KEY, Role.KEY, value=15, burden=10, uses=1,
            description="It fits a strongbox.")
PACK = _sort("Pack", ItemType.CONTAINER, Role.PACK, value=60, burden=15, capacity=24)
SWORD = _sort("Training Sword", ItemType.MELEE_WEAPON, value=25, burden=200, damage=12,
              slots=EquipMask.MELEE_WEAPON, description="Its edge has met many rats.")
AXE = _sort("Battle Axe", ItemType.MELEE_WEAPON, value=300, burden=600, damage=22,
            slots=EquipMask.MELEE_WEAPON)
BOW = _sort("Training Bow", ItemType.MISSILE_WEAPON, value=25, burden=300, damage=10,
            slots=EquipMask.MISSILE_WEAPON, ammo_type=_ARROWS)
ARROW = _sort("Arrow", ItemType.MISSILE_WEAPON, value=1, burden=2, max_stack=1000,
              slots=EquipMask.MISSILE_AMMO, ammo_type=_ARROWS)
WAND = _sort("Training Wand", ItemType.CASTER, value=25, burden=50, slots=EquipMask.HELD)
CAP = _sort("Leather Cap", ItemType.ARMOR, value=50, burden=100, armor=20,
            slots=EquipMask.HEAD_WEAR)
GARNET = _sort("Garnet", ItemType.GEM, value=120, burden=5)
RAT_TAIL = _sort("Rat Tail", ItemType.MISC, value=6, burden=5, max_stack=1000)
HIDE = _sort("Hide", ItemType.MISC, value=15, burden=40, max_stack=100)
TOKEN = _sort("Town Token", ItemType.MISC, burden=1, attuned=True,
              description="It cannot be dropped, given or sold.")
ANVIL = _sort("Anvil", ItemType.MISC, value=500, burden=60_000, description="Nobody can lift it.")

CHEST = _sort("Chest", ItemType.CONTAINER, Role.CHEST, capacity=120, use_radius=1.0,
              holds=((PYREAL, 50), (BREAD, 2), (CAP, 1), (KEY, 1)))
STRONGBOX = _sort("Strongbox", ItemType.CONTAINER, Role.CHEST, capacity=120, use_radius=1.0,
                  locked=True, holds=((PYREAL, 400), (GARNET, 1)))
CORPSE = _sort("Corpse", ItemType.CONTAINER, Role.CORPSE, capacity=120, use_radius=2.0)
LIFESTONE = _sort("Life Stone", ItemType.LIFE_STONE, Role.LIFESTONE, use_radius=4.0)
CELLAR_PORTAL = _sort("Portal to the Cellar", ItemType.PORTAL, Role.PORTAL,
                      destination=PLACES["dungeon"])
CLIFF_PORTAL = _sort("Portal to the Cliff", ItemType.PORTAL, Role.PORTAL,
                     destination=PLACES["cliff"])
TOWN_PORTAL = _sort("Portal to Town", ItemType.PORTAL, Role.PORTAL, destination=PLACES["town"])
WELL = _sort("Well", ItemType.MISC, Role.SCENERY, use_radius=2.0)
LANTERN = _sort("Lantern", ItemType.MISC, Role.SCENERY, use_radius=2.0)
STANDING_STONE = _sort("Standing Stone", ItemType.MISC, Role.SCENERY, use_radius=2.0)

SHOPKEEPER = _being("Shopkeeper", Role.VENDOR, lines=("Have a look. I buy rat tails, too.",),
                    holds=tuple((ware, 1) for ware in (APPLE, BREAD, ARROW, HEALING_KIT, KEY, PACK,
                                                       CAP, SWORD, AXE, BOW, WAND)))
TOWN_CRIER = _being("Town Crier", Role.TOWNSFOLK, roams=8.0, lines=(
    "Hear ye! The rats are in the square again.",
    "Drudges have been seen under the cliff. Go armed.",
    "The ferryman takes passengers to the lake, free of charge.",
    "Touch the life stone, and it will call you home.",
))
GUARD = _being("Town Guard", Role.TOWNSFOLK, level=20, roams=14.0,
               lines=("All quiet.", "Mind the cellar."))
FERRYMAN = _being("Ferryman", Role.FERRYMAN, destination=PLACES["lake"],
                  lines=("Shall I take you to the lake?",))
WISP = _being("Wisp", Role.WISP, health=5)
RAT = _being("Rat", Role.MONSTER, health=12, damage=3, holds=((RAT_TAIL, 1), (PYREAL, 12)))
RABBIT = _being("Rabbit", Role.MONSTER, health=6, damage=1, roams=10.0, holds=((HIDE, 1),))
COW = _being("Cow", Role.MONSTER, health=40, level=3, damage=5, roams=8.0, holds=((HIDE, 2),))
DRUDGE = _being("Drudge Prowler", Role.MONSTER, health=35, level=6, damage=8, roams=8.0,
                attacks_within=12.0, holds=((PYREAL, 40), (APPLE, 2), (GARNET, 1)))
GOLEM = _being("Granite Golem", Role.MONSTER, health=900, level=60, damage=70, attacks_within=8.0,
               holds=((PYREAL, 2000), (AXE, 1)))

# These stand nowhere until a script spawns or gives them.
SHIELD = _sort("Kite Shield", ItemType.ARMOR, value=120, burden=400, armor=20,
               slots=EquipMask.SHIELD)
GREAT_SWORD = _sort("Great Sword", ItemType.MELEE_WEAPON, value=400, burden=700, damage=18,
                    slots=EquipMask.TWO_HANDED, cleaves=True)
HEIRLOOM = _sort("Heirloom Sword", ItemType.MELEE_WEAPON, value=5000, burden=300, damage=60,
                 slots=EquipMask.MELEE_WEAPON, wield_level=50)
CROSSBOW = _sort("Crossbow", ItemType.MISSILE_WEAPON, value=150, burden=500, damage=14,
                 slots=EquipMask.MISSILE_WEAPON, ammo_type=_BOLTS)
QUARREL = _sort("Quarrel", ItemType.MISSILE_WEAPON, value=1, burden=2, max_stack=1000,
                slots=EquipMask.MISSILE_AMMO, ammo_type=_BOLTS)
LOCKPICK = _sort("Lockpick", ItemType.MISC, Role.LOCKPICK, value=30, burden=10, uses=20)
COLLECTOR = _being("Collector", Role.COLLECTOR, lines=("Come back when you have a rat tail.",),
                   replies=(
    Reply(wants="Rat Tail", says="Thank you kindly.", gives={"Pyreal": 10}, sets="rat tail"),
    Reply(wants="Garnet", keeps=False, says="A fine stone. Keep it safe."),
))

# Salvage, and the mana of items.
UST = _sort("Ust", ItemType.TINKERING_TOOL, wcid=20646, value=10, burden=10)
MACE = _sort("Iron Mace", ItemType.MELEE_WEAPON, value=200, burden=300, damage=14,
             slots=EquipMask.MELEE_WEAPON, material=_IRON, workmanship=5)
RING = _sort("Gold Ring", ItemType.JEWELRY, value=400, burden=10, slots=EquipMask.FINGER_WEAR_LEFT,
             material=_GOLD, workmanship=7, mana=300)
SALVAGE = _sort("Iron Salvage", ItemType.TINKERING_MATERIAL, Role.SALVAGE, value=10, burden=100,
                uses=100, material=_IRON, workmanship=5)
AMULET = _sort("Warding Amulet", ItemType.JEWELRY, value=100, burden=10, armor=10,
               slots=EquipMask.NECK_WEAR, mana=100, mana_rate=0.2)
MANA_STONE = _sort("Mana Stone", ItemType.MANA_STONE, Role.MANA_STONE, value=20, burden=10)
MANA_CHARGE = _sort("Mana Charge", ItemType.MANA_STONE, Role.MANA_STONE, value=40, burden=10,
                    mana=500, uses=1)

# The academy's own.
DOOR = _sort("Door", ItemType.MISC, Role.DOOR, use_radius=2.0, setup=0x0200_0004)
VAULT_DOOR = _sort("Vault Door", ItemType.MISC, Role.DOOR, use_radius=2.0, setup=DOOR.setup,
                   locked=True, key_code="vault")
VAULT_KEY = _sort("Vault Key", ItemType.KEY, Role.KEY, value=15, burden=10, uses=1,
                  key_code="vault", description="It fits the door of the academy's vault.")
ACADEMY_PORTAL = _sort("Portal to the Academy", ItemType.PORTAL, Role.PORTAL,
                       destination=ACADEMY["start"])
INSTRUCTOR = _being("Instructor", Role.TOWNSFOLK, level=30, lines=(
    "The way out is on the lower floor, in the far south. Take the ramp or the stairs.",))
INNKEEPER = _being("Innkeeper", Role.TOWNSFOLK, lines=("Come in, and mind the doorway.",))
SKULKER = _being("Drudge Skulker", Role.MONSTER, health=24, level=4, damage=4, roams=3.0,
                 attacks_within=6.0, deception=10,
                 holds=((PYREAL, 25), (HIDE, 1), (CAP, 1), (MACE, 1)))
TRICKSTER = _being("Drudge Trickster", Role.MONSTER, health=24, level=4, damage=4, deception=900)
TINKER = _being("Tinker", Role.VENDOR, lines=("Tools, and stones for your trinkets.",),
                holds=((UST, 1), (MANA_STONE, 1), (MANA_CHARGE, 1), (AMULET, 1)))

# Recipes and books.
FLOUR = _sort("Flour", ItemType.CRAFT_COOKING_BASE, Role.INGREDIENT, value=2, burden=10,
              max_stack=100)
PIE = _sort("Apple Pie", ItemType.FOOD, Role.FOOD, value=20, burden=30, max_stack=100, restores=60,
            made_from=("Flour", "Apple"), difficulty=10)
JOURNAL = _sort("Journal", ItemType.WRITABLE, Role.BOOK, value=30, burden=20,
                pages=("Whoever finds this may write in it.",))
# fmt: on

TEMPLATES |= {each.name.lower(): each for each in (*components.GOODS, components.ARCHMAGE)}

PLAYER = Template("Player", 1, ItemType.CREATURE, Role.PLAYER, level=5, capacity=102)
FLAME_BOLT = Template("Flame Bolt", _FIRST_WCID - 1, ItemType.MISC, Role.SCENERY)
STARTING_PACK = ((BOW, 1), (ARROW, 100), (WAND, 1), (PYREAL, 500), (HEALING_KIT, 1), (APPLE, 3))


# What each skill brings a new character, where the rules are harsh.
GEAR_BY_SKILL = {
    Skill.HEAVY_WEAPONS: ((SWORD, 1),),
    Skill.LIGHT_WEAPONS: ((SWORD, 1),),
    Skill.FINESSE_WEAPONS: ((SWORD, 1),),
    Skill.TWO_HANDED_COMBAT: ((GREAT_SWORD, 1),),
    Skill.MISSILE_WEAPONS: ((BOW, 1), (ARROW, 100)),
    Skill.CREATURE_ENCHANTMENT: ((WAND, 1),),
    Skill.LIFE_MAGIC: ((WAND, 1),),
    Skill.WAR_MAGIC: ((WAND, 1),),
    Skill.HEALING: ((HEALING_KIT, 1),),
    Skill.LOCKPICK: ((LOCKPICK, 1),),
    Skill.JUMP: ((PYREAL, 500), (APPLE, 3), (PACK, 1)),
}
