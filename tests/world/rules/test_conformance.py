"""The rules beside ACE's, on the synthetic tables."""

from collections import Counter

import attrs
import pytest

from portalspace.net import messages as m
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.tables import read_tables, records_of
from portalspace.world.dat.writing import write_dat
from portalspace.world.rules.components import formula_for, incantation, text_hash
from portalspace.world.rules.creation import Answer
from tests.world.rules.vectors import rows, tables

pytestmark = pytest.mark.conformance

VITALS = (1, 3, 5)


def close(number):
    return pytest.approx(number, abs=1e-4)


def test_what_is_written_reads_back_the_same():
    written = Container(write_dat(DatKind.PORTAL, records_of(tables())), "copy", DatKind.PORTAL)
    shallow = {"recurse": False}
    assert attrs.asdict(read_tables(written), **shallow) == attrs.asdict(tables(), **shallow)


def test_skills():
    assert set(tables().skills) == {row["id"] for row in rows("skills")}
    for row in rows("skills"):
        skill = tables().skills[row["id"]]
        assert (skill.name, skill.description) == (row["name"], row["description"])
        assert (skill.price.of(2), skill.price.of(3)) == (
            row["trained_cost"],
            row["specialized_cost"],
        )
        assert skill.usable_untrained == (row["min_level"] == 1)


def test_formulas():
    skills = [tables().skills[row["id"]] for row in rows("skills")]
    for row in rows("formula_values"):
        attributes = dict(enumerate(row["attributes"], 1))
        assert [skill.formula.apply(attributes) for skill in skills] == row["skills"]
        assert [tables().vitals[key].apply(attributes) for key in VITALS] == row["vitals"]


def test_experience():
    table = tables().experience
    for name, numbers in rows("experience").items():
        found = getattr(table, name)
        assert list(getattr(found, "totals", found)) == numbers
    for row in rows("ranks"):
        assert getattr(table, row["kind"]).rank(row["spent"]) == row["rank"], row
    for row in rows("levels"):
        total = min(row["earned"], table.level.room(0))
        level = table.level.rank(total)
        assert (total, level) == (row["total"], row["level"])
        assert table.credits_between(1, level) == row["credits_gained"]


def test_towns_and_heritages():
    rules = tables().creation
    assert list(tables().banned_words) == rows("banned_patterns")
    for town, row in zip(rules.towns, rows("start_areas"), strict=True):
        assert town.name == row["name"]
        for place, spot in zip(town.places, row["locations"], strict=True):
            assert (place.cell, list(place.origin)) == (int(spot["cell"], 16), close(spot["pos"]))
    for row in rows("heritages"):
        heritage = rules.heritages[row["id"]]
        assert heritage[:3] == (row["name"], row["attribute_credits"], row["skill_credits"])
        assert list(heritage.towns) == row["primary_areas"]
        assert dict(heritage.prices) == {key: tuple(price) for key, *price in row["skill_costs"]}
        assert [(each.name, *map(list, each[1:])) for each in heritage.templates] == [
            (each["name"], each["attributes"], each["trained"], each["specialized"])
            for each in row["templates"]
        ]
        assert {key: (sex.name, sex.choices._asdict()) for key, sex in heritage.sexes.items()} == {
            sex["id"]: (sex["name"], sex["counts"]) for sex in row["sexes"]
        }


def test_aces_answer_to_a_new_character_is_foreseen():
    seen = {
        None: ([1], False),
        Answer.NAME_BANNED: ([4], False),
        Answer.BUILD_REFUSED: ([5], False),
        Answer.SILENCE: ([], False),
        Answer.DISCONNECTION: ([], True),
    }
    for row in rows("creation"):
        form = m.decode_client(bytes.fromhex(row["hex"]))
        flaw = tables().flaw_in(form)
        name_is_taken = row["responses"] == [3, 3]
        expected = seen[None] if name_is_taken else (row["responses"], row["booted"])
        assert seen[flaw and flaw.answer] == expected, (row["case"], flaw)
        if row.get("made") and form.heritage < 12:
            heritage = tables().creation.heritages[form.heritage]
            cost = heritage.credits_for(form.skills, tables().skills)
            assert heritage.skill_credits - cost == row["made"]["credits_left"], row["case"]


def test_components():
    for row in rows("components"):
        found = tables().components[row["id"]]
        assert (found.name, found.kind, found.word) == (row["name"], row["type"], row["word"])
        assert (found.loss, found.time) == close((row["loss"], row["time"]))
        assert found.gesture == int(row["gesture"], 16)
        assert tables().component_classes.get(row["id"], 0) == row["wcid"]
    assert [text_hash(row["name"]) for row in rows("accounts")] == [
        row["hash"] for row in rows("accounts")
    ]


def test_spells():
    accounts = [row["name"] for row in rows("accounts")]
    for row in rows("spells"):
        spell = tables().spells[row["id"]]
        for field in [
            "name",
            "description",
            "school",
            "family",
            "mana",
            "mana_per_target",
            "power",
            "kind",
        ]:
            assert getattr(spell, field) == row[field], (row["id"], field)
        assert (spell.flags, spell.target_types) == (
            int(row["flags"], 16),
            int(row["target_types"], 16),
        )
        assert [spell.base_range, spell.range_per_rank] == close(row["range"])
        assert spell.loss == close(row["loss"])
        assert spell.duration == close(row["duration"] or row["portal_lifetime"])
        assert (spell.level, spell.school.skill) == (row["power_level"], row["skill"])
        assert spell.cost(fellows=1) == row["mana_alone"]
        assert list(spell.formula) == row["formula"]
        assert [list(formula_for(spell, name)) for name in accounts] == row["account_formulas"]
        assert list(formula_for(spell, "", focused=True)) == row["foci_formula"]
        assert incantation(tables().components[each] for each in spell.formula) == row["words"]


def test_chances_and_ranges():
    for row in rows("cast_chances"):
        chance = tables().spells[row["spell"]].chance(row["skill"])
        assert chance == close(row["curve"] if row["possible"] else 0), row
    for row in rows("cast_ranges"):
        metres = tables().spells[row["spell"]].range(row["initial"] + row["rank"])
        assert metres == pytest.approx(row["metres"], abs=0.01), row


def test_whether_a_pack_has_the_components():
    for row in rows("has_components"):
        carried = sum((Counter({wcid: count}) for wcid, count in row["pack"]), Counter())
        formula = formula_for(tables().spells[row["spell"]], row["account"], focused=row["foci"])
        assert (not tables().lacking(formula, carried)) == row["ok"], row
