"""The character after real recordings, replayed through the real actors."""

import math
from collections import Counter

import pytest

import portalspace
from portalspace.actors.features.inventory.events import ItemReceived
from portalspace.actors.property_names import property_name
from tests.actors.directory.support import Witness
from tests.conformance import ROOT, load, needs_captures

pytestmark = [pytest.mark.conformance, needs_captures]


def replay(name):
    witness = Witness()
    played = portalspace.Replay(ROOT / "captures" / f"{name}.pcap", hosts=[witness])
    played.run()
    return played, witness.events, load(f"captures/{name}.expected.json")


def named(table, values):
    return {property_name((table, int(key))): value for key, value in values.items()}


def test_the_sheet_and_inventory_after_entering_the_world():
    played, events, expected = replay("session-2-enter-world")
    (sheet,) = expected["player_description"]
    properties = {}
    for table in ("int", "int64", "bool", "float", "string", "data_id", "instance_id"):
        properties |= named(table, sheet[f"{table}s"])
    properties |= named("int", {row["key"]: row["value"] for row in expected["property_update"]})
    with played:
        bot, state = played.client, played.client.character
        assert {name: state.properties[name] for name in properties} == properties
        assert {name: stat.base for name, stat in state.attributes.items()} == {
            name: ranks + start for name, (ranks, start, _) in sheet["attributes"].items()
        }
        # The recorded character is rested, so its levels are the server's own maxima.
        for name, level in sheet["vitals_current"].items():
            assert getattr(state, name) == portalspace.Vital(level, level)
        assert (len(state.skills), len(state.spells)) == (
            sheet["skill_count"],
            sheet["spell_count"],
        )

        (pack,) = expected["view_contents"]
        assert {item.guid for item in bot.contents(bot.player)} == set(sheet["inventory"])
        assert {item.guid for item in bot.contents(pack["container_guid"])} == set(pack["items"])
        assert {item.guid for item in bot.inventory} == {*sheet["inventory"], *pack["items"]}
        assert {item.guid for item in bot.equipment} == set(sheet["equipped"])
        assert not any(isinstance(event, ItemReceived) for event in events)


def test_the_enchantments_and_appraisals_after_changing_armour():
    played, events, expected = replay("equip-and-appraise")
    left = {}
    for row in sorted(
        expected["update_enchantment"] + expected["dispel_enchantment"],
        key=lambda row: row["message_seq"],
    ):
        key = row["spell"], row["layer"]
        left.pop(key, None)
        if "power" in row:
            left[key] = row
    with played:
        state = played.client.character
    fields = ("spell", "layer", "category", "power", "caster_guid")
    fields += ("stat_type", "stat_key", "stat_value")
    assert left
    assert [[getattr(each, field) for field in fields] for each in state.enchantments] == [
        [row[field] for field in fields] for row in left.values()
    ]
    assert [each.expires_at == math.inf for each in state.enchantments] == [
        row["duration"] == -1 for row in left.values()
    ]

    appraisals = [event.appraisal for event in events if isinstance(event, portalspace.Appraised)]
    for appraisal, row in zip(appraisals, expected["identify"], strict=True):
        assert (appraisal.guid, appraisal.success) == (row["guid"], row["success"])
        assert named("int", row["ints"]).items() <= appraisal.properties.items()
        assert Counter(appraisal.spells + appraisal.enchantments) == Counter(row["spells"])
    assert state.appraisals == {each.guid: each for each in appraisals}
