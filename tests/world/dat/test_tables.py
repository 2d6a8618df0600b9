from portalspace.world.dat import tables
from portalspace.world.dat.tables import Formula, School, Skill, Spell, SpellFlags
from tests.world.dat import writer

ID = 0x0E000001


def parse(parser, rows):
    return writer.container({ID: writer.table(ID, rows)}).parse(ID, parser)


def test_spells_of_every_layout():
    lasting = writer.pack("d2f", 1800, 0, -666)
    rows = {
        1: writer.spell("Vigour Self", flags=0xC, kind=1, lifetime=lasting, target_types=16),
        2: writer.spell("Gate", kind=7, lifetime=writer.pack("d", 60)),
        3: writer.spell("Shared Vigour", kind=12, lifetime=lasting, target_types=16),
        9: writer.spell("Élan\N{EN DASH}II", school=5, flags=0x101, mana=35, target_types=16),
    }
    spells = parse(tables.parse_spells, rows)
    flags = SpellFlags.PROJECTILE | SpellFlags.RESISTABLE
    assert spells[9] == Spell(9, "Élan\N{EN DASH}II", School.VOID, 35, 50, flags, 16)
    assert [spell.needs_target for spell in spells.values()] == [False, False, True, True]


def test_skills():
    rows = {
        33: writer.skill("Mending", writer.formula(5, 6, 4), least_training=2),
        36: writer.skill("Faith", writer.formula(1, 0, 1, in_use=False)),
    }
    assert parse(tables.parse_skills, rows) == {
        33: Skill(33, "Mending", False, Formula((5, 6), 4)),
        36: Skill(36, "Faith", True, Formula((), 1)),
    }


def test_a_formula_rounds_a_half_up():
    assert [Formula((5, 6), 4).apply({5: 5, 6: n, 1: 99}) for n in (4, 5, 6)] == [2, 3, 3]
