from portalspace.world.dat import tables
from portalspace.world.dat.cursor import Pen
from portalspace.world.rules.skills import Formula, Price, SkillRule
from portalspace.world.rules.spells import School, SpellFlags
from tests.world.dat.samples import container, pack

ID = 0x0E000001


def parse(parser, rows):
    body = b"".join(pack("I", key) + row for key, row in rows.items())
    return container({ID: pack("I2H", ID, len(rows), 64) + body}).parse(ID, parser)


def texts(*values, obfuscated=False):
    pen = Pen()
    for value in values:
        pen.text(value, obfuscated=obfuscated)
    return bytes(pen.data)


def spell(name, *, school=1, flags=0, mana=10, kind=2, lifetime=b"", target_types=0):
    return b"".join(
        [
            texts(name, "Does a thing.", obfuscated=True),
            pack("5I2fIfIf2I", school, 0x06000001, 9, flags, mana, 5, 1, 50, 1, 1, 0.1, kind, 77),
            lifetime,
            pack("8I3Idf3I", *range(101, 109), 21, 22, 23, 0, 0, 999, target_types, 14),
        ]
    )


def formula(first, second, divisor, *, in_use=True):
    return pack("6I", 0, in_use, bool(second), divisor, first, second)


def skill(name, attribute_formula, *, least_training=1):
    costs = pack("I2i3I", 0x06000001, 6, 12, 3, 7, least_training)
    return texts("Helps.", name) + costs + attribute_formula + pack("3d", 900, 120, 1)


def test_spells_of_every_layout():
    lasting = pack("d2f", 1800, 0, -666)
    rows = {
        1: spell("Vigour Self", flags=0xC, kind=1, lifetime=lasting, target_types=16),
        2: spell("Gate", kind=7, lifetime=pack("d", 60)),
        3: spell("Shared Vigour", kind=12, lifetime=lasting, target_types=16),
        9: spell("Élan\N{EN DASH}II", school=5, flags=0x101, mana=35, target_types=16),
    }
    spells = parse(tables.parse_spells, rows)
    flags = SpellFlags.PROJECTILE | SpellFlags.RESISTABLE
    assert spells[9][:7] == (9, "Élan\N{EN DASH}II", School.VOID, 35, 50, flags, 16)
    assert [spells[key].duration for key in rows] == [1800, 60, 1800, 0]
    assert [spells[key].needs_target for key in rows] == [False, False, True, True]


def test_skills():
    rows = {
        33: skill("Mending", formula(5, 6, 4), least_training=2),
        36: skill("Faith", formula(1, 0, 1, in_use=False)),
    }
    assert dict(parse(tables.parse_skills, rows)) == {
        33: SkillRule(33, "Mending", False, Formula((5, 6), 4), Price(6, 6), "Helps."),
        36: SkillRule(36, "Faith", True, Formula((), 1), Price(6, 6), "Helps."),
    }


def test_a_formula_rounds_a_half_up():
    assert [Formula((5, 6), 4).apply({5: 5, 6: n, 1: 99}) for n in (4, 5, 6)] == [2, 3, 3]
