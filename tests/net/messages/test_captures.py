"""The codecs against recordings of the original client."""

import struct
from collections import Counter, defaultdict
from functools import cache
from unittest import mock

import pytest

from portalspace.net import messages as m
from portalspace.net.capture import Capture
from portalspace.net.messages.codec.kinds import Packed
from tests.conformance import ROOT, capture_names, load, needs_captures
from tests.net.messages.support import DECODERS, assert_fields, plain, word

pytestmark = [
    pytest.mark.conformance,
    needs_captures,
    pytest.mark.parametrize("name", capture_names()),
]

STAMPS = [f.name for f in m.PhysicsDesc.__attrs_attrs__ if f.name.endswith("_seq")]

# The classes whose messages each list of an expected file has one row for.
LISTS = {
    "autonomous_position": m.AutonomousPosition,
    "character_list": m.CharacterList,
    "chat": m.SystemChat | m.HearSpeech | m.HearRangedSpeech | m.Tell | m.TurbineChat,
    "create_object": m.CreateObject,
    "delete_object": m.DeleteObject,
    "dispel_enchantment": m.MagicDispelEnchantment,
    "enter_world": m.CharacterEnterWorld,
    "identify": m.IdentifyObjectResponse,
    "jump": m.Jump,
    "move_to_state": m.MoveToState,
    "player_create": m.PlayerCreate,
    "player_description": m.PlayerDescription,
    "player_teleport": m.PlayerTeleport,
    "property_update": m.PrivateUpdatePropertyInt
    | m.PublicUpdatePropertyInt
    | m.PublicUpdateInstanceID
    | m.PrivateUpdateAttribute2ndLevel,
    "put_in_container": m.ItemServerSaysContainId,
    "server_name": m.ServerName,
    "set_state": m.SetState,
    "update_enchantment": m.MagicUpdateEnchantment,
    "update_motion": m.UpdateMotion,
    "update_position": m.UpdatePosition,
    "view_contents": m.ViewContents,
    "wield_object": m.WieldItem,
}


@cache
def decoded(name):
    with (ROOT / "captures" / f"{name}.pcap").open("rb") as file:
        return [(seen, DECODERS[seen.direction](seen.payload)) for seen in Capture(file)]


def expected_lists(name):
    expected = load(f"captures/{name}.expected.json")
    lists = defaultdict(list)
    for part in [expected, *(load(f"captures/{more}") for more in expected.get("more_files", []))]:
        for key, rows in part.items():
            if isinstance(rows, list) and key not in ("counts", "more_files"):
                lists[key] += map(with_exact_origin, rows)
    return lists


def with_exact_origin(row):
    """The expected files print 2**-25 a digit short, so round to the 32-bit value it stands for."""
    if "origin" not in row:
        return row
    return row | {"origin": list(struct.unpack("<3f", struct.pack("<3f", *row["origin"])))}


def as_ascii(text):
    """The decoder that wrote the expected files reads every other character as `?`."""
    return text.encode("ascii", "replace").decode()


def summary(message):
    """The fields that an expected file names or shapes differently."""
    match message:
        case m.CreateObject(physics=physics, weenie=weenie):
            return {
                "name": as_ascii(weenie.name),
                "physics_flags": word(physics),
                "physics_state": physics.state,
                "weenie_flags": word(weenie, "_first"),
                "stamps": [getattr(physics, stamp) for stamp in STAMPS],
                "parent_guid": physics.parent and physics.parent.guid,
                "movement_type": physics.movement and physics.movement.motion.movement_type,
            }
        case m.PlayerDescription():
            sheet = {
                k.replace("willpower", "self"): v for k, v in plain(message.attributes).items()
            }
            return {
                "guid": message.player_guid,
                "attributes": {k: list(v.values()) for k, v in sheet.items() if "current" not in v},
                "vitals_current": {k: v["current"] for k, v in sheet.items() if "current" in v},
                "skill_count": len(message.skills),
                "spell_count": len(message.spells),
                "inventory": [item.guid for item in message.inventory],
                "equipped": [item.guid for item in message.equipped],
            }
        case m.ViewContents():
            return {"items": [item.guid for item in message.items]}
        case m.IdentifyObjectResponse():
            return {"spells": [spell & 0xFFFF for spell in message.spells]}
        case object(text=text):
            return {"text": as_ascii(text), "text_length": len(text)}
    return {}


def test_every_message_is_known_counted_and_on_its_queue(name):
    counts = Counter((seen.direction, message.label) for seen, message in decoded(name))
    rows = load(f"captures/{name}.expected.json")["counts"]
    assert counts == {(row["direction"], row["opcode"]): row["count"] for row in rows}

    known = [pair for pair in decoded(name) if not isinstance(pair[1], m.Unknown)]
    assert len(known) >= 0.99 * counts.total()
    assert [message.label for seen, message in known if seen.queue != message.queue] == []


def test_messages_have_their_expected_fields(name):
    for key, rows in expected_lists(name).items():
        found = [pair for pair in decoded(name) if isinstance(pair[1], LISTS[key])]
        for (seen, message), row in zip(found, rows, strict=True):
            origin = {"record": seen.record, "message_seq": seen.sequence, "opcode": message.label}
            assert_fields(plain(message) | summary(message) | origin, row, (key, seen.record))


def test_messages_encode_to_the_bytes_that_were_sent(name):
    for seen, message in decoded(name):
        if m.encode(message) != seen.payload:
            assert is_original_servers_spelling(message, seen.payload), (seen.record, message)


def is_original_servers_spelling(message, sent):
    ours = m.encode(message)
    if isinstance(message, m.TurbineChat):
        # Their two sizes are exact.
        return (sent[8:36], sent[40:]) == (ours[8:36], ours[40:])
    if isinstance(message, m.SendClientContractTracker):
        # They leave spare bytes at the end.
        return sent.startswith(ours)
    with mock.patch.object(Packed, "write", write_ids_wide_from_0x4000):
        return m.encode(message) == sent


def write_ids_wide_from_0x4000(kind, out, value, write=Packed.write):
    if kind.base and value & 0xFF_C000 == 0x4000:
        out += struct.pack("<HH", 0x8000, value & 0xFFFF)
    else:
        write(kind, out, value)


def test_the_original_client_sends_the_bytes_that_ace_leaves_unread(name):
    for seen, message in decoded(name):
        if isinstance(message, m.Jump):
            assert m.encode(message) == seen.payload
        elif isinstance(message, m.DDDInterrogationResponse):
            assert message.unread == m.DDDInterrogationResponse().unread
