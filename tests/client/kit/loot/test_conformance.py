"""Profiles, verdicts and salvage, as VTClassic's own code read and decided them."""

import functools

import pytest

from portalspace import Appraisal
from portalspace.kit import LootProfile
from portalspace.kit.loot.items import Item, Looter, Palette
from portalspace.kit.loot.reader import read_rules, read_salvage
from portalspace.kit.vtank_lines import VTankLines
from portalspace.net import messages as m
from tests import conformance
from tests.client.kit.loot.support import entity

pytestmark = pytest.mark.conformance

EXPECTED = conformance.load("vtank/expected.json")
SALVAGE_TYPE = 1 << 30


@functools.cache
def profile(name):
    lines = VTankLines(conformance.ROOT / "vtank" / name)
    return LootProfile(tuple(read_rules(lines, EXPECTED["color_groups"])), read_salvage(lines))


def ranges(text):
    parts = [part.split("-") for part in text.replace(";", ",").split(",") if part.strip()]
    return tuple((float(part[0]), float(part[-1])) for part in parts)


def item(row, *, appraised):
    character, given = EXPECTED["characters"][row["character"]], row["item"]
    looter = Looter(
        character["level"],
        character["free_slots"],
        lambda skill: character["skills"].get(str(skill), (0, 0)),
        lambda spell: EXPECTED["spell_names"][str(spell)],
    )
    fields = dict(given["appraisal"])
    for name, record in ("armor", m.ArmorProfile), ("weapon", m.WeaponProfile):
        fields[name] = record(**fields[name]) if name in fields else None
    for name in "ints", "floats", "strings":
        fields[name] = {int(key): value for key, value in fields.get(name, {}).items()}
    appraisal = Appraisal.of(m.IdentifyObjectResponse(guid=1, **fields)) if appraised else None
    palettes = [Palette(each["palette"], each["rgb"]) for each in given.get("palettes", ())]
    return Item(m.WeenieDesc(**given["desc"]), appraisal, looter, palettes)


@pytest.mark.parametrize("name", EXPECTED["profiles"])
def test_a_profile_is_read(name):
    expected, found = EXPECTED["profiles"][name], profile(name)
    assert [
        (rule.name, rule.action, rule.keep, sorted(each.kind for each in rule.requirements))
        for rule in found.rules
    ] == [
        (rule["name"], rule["action"], rule.get("keep"), sorted(rule["kinds"]))
        for rule in expected["rules"]
    ]
    salvage = expected["salvage"]
    assert found.salvage.default == ranges(salvage["default"])
    assert found.salvage.materials == {int(k): ranges(v) for k, v in salvage["materials"].items()}
    assert found.salvage.value_targets == {int(k): v for k, v in salvage["value_targets"].items()}


@pytest.mark.parametrize("row", EXPECTED["verdicts"], ids=lambda row: row["item"]["desc"]["name"])
def test_an_item_is_judged(row):
    rules, appraised = profile(row["profile"]).rules, item(row, appraised=True)
    decide = profile(row["profile"])._decide
    assert appraised.object_class == row["object_class"]
    assert [rule.number - 1 for rule in rules if rule.holds(appraised)] == row["matching"]
    verdict = decide(appraised)
    assert (verdict.action, verdict.doubts) == (row["action"], ())
    assert (verdict.rule and verdict.rule.number - 1) == row["rule"]
    assert (verdict.rule and verdict.rule.keep) == row.get("keep")
    unappraised = decide(item(row, appraised=False))
    assert unappraised.needs_appraisal == row["needs_appraisal"]
    if not row["needs_appraisal"]:
        assert unappraised.action == row.get("action_unappraised", row["action"])


@pytest.mark.parametrize("row", EXPECTED["salvage"], ids=lambda row: str(row["material"]))
def test_the_next_bags_to_combine_are_chosen(row):
    bags = [
        entity(
            index,
            name="Salvage",
            item_type=SALVAGE_TYPE,
            material=row["material"],
            workmanship=bag["workmanship"],
            structure=bag["units"],
            value=bag["value"],
        )
        for index, bag in enumerate(row["bags"])
    ]
    chosen = profile(row["profile"]).salvage.next_to_combine(bags)
    assert [bag.guid for bag in chosen] == row["combine"]
