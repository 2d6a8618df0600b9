"""The sandbox's spell components, as rows of the game's table and as items."""

from portalspace.net.names import ItemType
from portalspace.sandbox.model.templates import Role, Template
from portalspace.world.rules.components import FIRST_TAPER, PRISMATIC_TAPER, Component
from portalspace.world.rules.components import ComponentKind as Kind
from portalspace.world.rules.spells import School

_FIRST_WCID = 61_000
_COLOURS = "Red Pink Orange Yellow Green Turquoise Blue Indigo Violet Brown White Grey"

COMPONENTS = {
    each.id: each
    for each in (
        Component(1, "Lead Scarab", Kind.SCARAB, loss=0.0625),
        Component(2, "Iron Scarab", Kind.SCARAB, loss=0.0625),
        Component(7, "Hyssop", Kind.HERB, "Orin", loss=0.25),
        Component(25, "Powdered Agate", Kind.POWDER, "Tal", loss=0.25),
        Component(37, "Brimstone", Kind.POTION, "Vash", loss=0.25),
        Component(49, "Poplar Talisman", Kind.TALISMAN, loss=0.125),
        Component(PRISMATIC_TAPER, "Prismatic Taper", Kind.TAPER, loss=1.0),
        *(
            Component(number, f"{colour} Taper", Kind.TAPER, loss=0.5)
            for number, colour in enumerate(_COLOURS.split(), FIRST_TAPER)
        ),
    )
}
FIRST_LEVEL = (1, 7, 25, 37, 49)
SECOND_LEVEL = (2, FIRST_TAPER, 7, 25, 37, 49)

ITEMS = {
    number: Template(
        each.name,
        _FIRST_WCID + number,
        ItemType.SPELL_COMPONENTS,
        value=2,
        burden=1,
        max_stack=1000,
    )
    for number, each in COMPONENTS.items()
}
FOCI = {
    school: Template(f"Foci of {name}", school.focus, ItemType.MISC, value=100, burden=50)
    for school, name in (
        (School.CREATURE, "Enchantment"),
        (School.LIFE, "Verdancy"),
        (School.WAR, "Strife"),
    )
}
GOODS = (*ITEMS.values(), *FOCI.values())
STARTING_COMPONENTS = ((ITEMS[1], 10), (ITEMS[PRISMATIC_TAPER], 50))

ARCHMAGE = Template(
    "Archmage",
    _FIRST_WCID,
    ItemType.CREATURE,
    Role.VENDOR,
    health=50,
    use_radius=3.0,
    lines=("With a focus, you need only scarabs and prismatic tapers.",),
    holds=tuple((ware, 1) for ware in GOODS),
)
