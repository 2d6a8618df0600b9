"""Layouts that no vector covers, packed field by field in the order that ACE uses."""

import struct

import pytest

from portalspace.net import messages as m
from portalspace.net.names import Advancement, Skill


def pack(*values):
    """Integers as 32 bits, text as the game's strings, and bytes as they are."""
    out = b""
    for value in values:
        if isinstance(value, str):
            value = struct.pack("<H", len(value)) + value.encode() + bytes((2 - len(value)) % 4)
        out += struct.pack("<I", value) if isinstance(value, int) else value
    return out


def halves(*values):
    return struct.pack(f"<{len(values)}H", *values)


def event(subtype, *values):
    return pack(0xF7B0, 0, 0, subtype, *values)


def action(subtype, *values):
    return pack(0xF7B1, 0, subtype, *values)


FELLOW = m.Fellow(
    guid=9,
    level=3,
    max_health=10,
    max_stamina=20,
    max_mana=30,
    health=1,
    stamina=2,
    mana=4,
    name="Al",
)
FELLOW_BYTES = pack(9, 0, 0, 3, 10, 20, 30, 1, 2, 4, 0, "Al")

SERVER = [
    (
        m.FellowshipFullUpdate(
            fellows=(FELLOW,),
            name="Us",
            leader_guid=9,
            open=True,
            departed={8: 77},
            locks={"Quest": m.FellowshipLock(timestamp=5, sequence=6)},
        ),
        event(0x02BE, halves(1, 16), FELLOW_BYTES, "Us", 9, 1, 1, 1, 0, halves(1, 32), 8, 77)
        + pack(halves(1, 32), "Quest", 0, 0, 0, 5, 6),
    ),
    (m.FellowshipUpdateFellow(FELLOW, 3), event(0x02C0, FELLOW_BYTES, 3)),
    (
        m.FriendsListUpdate((m.Friend(guid=9, online=True, name="Al"),), update_type=4),
        event(0x0021, 1, 9, 1, 0, "Al", 0, 0, 4),
    ),
    (m.RegisterTrade(1, 2), event(0x01FD, 1, 2, bytes(8))),
    (m.AddToTrade(guid=7, side=2), event(0x0200, 7, 2, 0)),
    (m.ConfirmationRequest(4, 12, "Join?"), event(0x0274, 4, 12, "Join?")),
    (
        m.MagicDispelMultipleEnchantments((m.LayeredSpell(2, 1), m.LayeredSpell(6, 3))),
        event(0x02C8, 2, halves(2, 1, 6, 3)),
    ),
    (
        m.PrivateUpdateVital(
            seq=7,
            key=1,
            value=m.VitalRecord(ranks=2, starting_value=3, experience_spent=4, current=5),
        ),
        pack(0x02E7, b"\x07", 1, 2, 3, 4, 5),
    ),
    (
        m.TurbineChatResponse(context=9),
        pack(0xF7DE, 56, 5, 1, 1, 0xB00B5, 1, 0xB00B5, 0, 24, 9, 2, 2, 0),
    ),
    (m.AccountBanned(60, "spam"), pack(0xF7C1, 60, "spam")),
    (
        m.CreateObject(
            guid=1,
            weenie=m.WeenieDesc(
                name="Hook",
                wcid=5,
                house_restrictions=m.HouseRestrictions(open=True, guests={9: 1}),
                hook_item_types=0x1_0002,
                monarch_guid=8,
                cooldown_duration=30.0,
            ),
        ),
        pack(0xF745, 1, 0x11, 0, 0, bytes(20), 0x2400_0040, "Hook", halves(5, 0), 0, 0x0400_0000, 4)
        + pack(0x1000_0002, 1, 0, halves(1, 32), 9, 1, 0x1_0002, 8, struct.pack("<d", 30)),
    ),
]

CLIENT = [
    (m.TellRequest("hi", target="Al"), action(0x005D, "hi", "Al")),
    (m.ChatChannel(0x800, "hi"), action(0x0147, 0x800, "hi")),
    (m.MagicCastTargetedSpell(target_guid=7, spell=2), action(0x004A, 7, 2)),
    (
        m.StackableSplitToContainer(guid=1, container_guid=2, slot=3, amount=4),
        action(0x0055, 1, 2, 3, 4),
    ),
    (m.StackableSplitToWield(guid=1, equip_mask=2, amount=3), action(0x019B, 1, 2, 3)),
    (m.ConfirmationResponse(4, 12, accepted=True), action(0x0275, 4, 12, 1)),
    (m.AcceptTradeRequest(partner_guid=7), action(0x01FA, 7, bytes(8), 0, 0, 0, 0)),
    (
        m.TurbineChatRequest(context=9, room=2, text="é", sender_guid=7, chat_type=4),
        pack(0xF7DE, 67, 3, 2, 1, 0, 0, 0, 0, 35, 9, 2, 2, 2, b"\x01\xe9\x00", 12, 7, 0, 4),
    ),
    (
        m.DDDInterrogationResponse(files=(m.DatIterations(1, 2, runs=(-982, 1)),)),
        pack(0xF7E6, 1, 1, 1, 2, 982, struct.pack("<i", -982), 1, 0, 0),
    ),
]


@pytest.mark.parametrize(
    ("decode", "message", "data"),
    [pytest.param(m.decode_server, *case, id=type(case[0]).__name__) for case in SERVER]
    + [pytest.param(m.decode_client, *case, id=type(case[0]).__name__) for case in CLIENT],
)
def test_a_message_has_the_layout_that_ace_gives_it(decode, message, data):
    assert m.encode(message) == data
    assert decode(data) == message


@pytest.mark.parametrize("carried", range(8))
@pytest.mark.parametrize("equipped", range(3))
@pytest.mark.parametrize("window_layout", [pack(2, 0), pack(2, 3, 0, 0), pack(1, 1, 7, 5, 0)])
def test_the_inventory_is_found_behind_a_window_layout_that_looks_like_counts(
    window_layout, carried, equipped
):
    description = m.PlayerDescription(
        options=m.SavedOptions(window_layout=window_layout),
        inventory=tuple(m.ContainedItem(0x8000_0000 + i) for i in range(carried)),
        equipped=tuple(m.EquippedItem(0x8000_0100 + i, 1 << i) for i in range(equipped)),
    )
    assert m.decode_server(m.encode(description)) == description


def test_a_window_layout_with_no_inventory_behind_it_is_malformed():
    description = m.PlayerDescription(options=m.SavedOptions(window_layout=b"\xee" * 16))
    with pytest.raises(m.MalformedMessage, match="no inventory follows"):
        m.decode_server(m.encode(description)[:-8])


def test_a_new_character_has_an_entry_for_every_skill_and_can_run():
    skills = m.CharacterCreate(account="me", name="Al").skills
    assert len(skills) == max(Skill) + 1 == 55
    assert skills[Skill.RUN] == Advancement.TRAINED
    assert skills[Skill.AXE] == Advancement.INACTIVE
