import struct

import attrs
import pytest

from portalspace.net import messages as m


@pytest.mark.parametrize(
    ("decode", "data", "label"),
    [
        (m.decode_server, struct.pack("<II", 0x1234, 7), "0x1234"),
        (m.decode_server, struct.pack("<5I", 0xF7B0, 1, 2, 0x0999, 7), "0xF7B0/0x0999"),
        (m.decode_client, struct.pack("<3I", 0xF7B1, 1, 0x0999), "0xF7B1/0x0999"),
        (m.decode_server, struct.pack("<3I", 0xF7DE, 0, 2), "0xF7DE"),
        (m.decode_client, m.encode(m.PlayerCreate(1)), "0xF746"),
    ],
)
def test_an_unknown_message_keeps_its_bytes(decode, data, label):
    message = decode(data)
    assert isinstance(message, m.Unknown)
    assert message.label == label
    assert m.encode(message) == data


def test_one_code_means_different_things_in_each_direction():
    assert m.ChatChannel.label == "0xF7B1/0x0147"
    assert m.ChannelBroadcast.label == "0xF7B0/0x0147"
    assert m.decode_client(m.encode(m.CharacterLogOff())) == m.CharacterLogOffRequest()


@pytest.mark.parametrize("length", [0, 3, 15])
def test_a_cut_header_is_malformed(length):
    with pytest.raises(m.MalformedMessage, match="inside the header"):
        m.decode_server(m.encode(m.PingResponse())[:length])


def test_a_cut_body_is_malformed_and_names_its_message():
    with pytest.raises(m.MalformedMessage, match="SetState: 15 bytes are too few"):
        m.decode_server(m.encode(m.SetState(1, 2))[:-1])
    with pytest.raises(m.MalformedMessage, match="PopupString: text runs past the end"):
        m.decode_server(m.encode(m.PopupString("twelve chars"))[:-3])


@pytest.mark.parametrize(
    ("empty", "count"),
    [(m.ViewContents(1), 0xFFFF_FFFF), (m.SendClientContractTrackerTable(), 0xFFFF)],
)
def test_a_forged_count_is_refused_before_any_item_is_read(empty, count):
    forged = m.encode(empty)[:-4] + struct.pack("<I", count) + bytes(64)
    with pytest.raises(m.MalformedMessage, match=f"a count of {count} with 64 bytes left"):
        m.decode_server(forged)


def test_an_unknown_movement_type_is_malformed():
    data = bytearray(m.encode(m.UpdateMotion(guid=1, motion=m.TurnToHeading())))
    data[16] = 3
    with pytest.raises(m.MalformedMessage, match="movement type 03"):
        m.decode_server(bytes(data))


def test_bytes_after_the_last_field_are_ignored():
    assert m.decode_server(m.encode(m.UseDone(5)) + b"more") == m.UseDone(5)


@pytest.mark.parametrize(
    ("message", "field"),
    [
        (m.DeleteObject(1, instance_seq=0x10000), "DeleteObject.instance_seq"),
        (m.UseItem(-1), "UseItem.guid"),
        (m.UpdateHealth(1, 1e39), "UpdateHealth.fraction"),
        (m.SystemChat("x" * 0x10000), "SystemChat.text"),
        (m.SetCharacterOptions(m.Options(spell_bars=((), ()))), "Options.spell_bars"),
        (m.CreateObject(guid=1, weenie=m.WeenieDesc(name="", flags=1 << 32)), "WeenieDesc.flags"),
        (m.CreateObject(guid=1, weenie=m.WeenieDesc(name="", wcid=1 << 31)), "31 bits"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_by_name(message, field):
    with pytest.raises(m.UnencodableMessage, match=field):
        m.encode(message)


def test_a_decoded_message_cannot_be_changed():
    message = m.decode_server(m.encode(m.IdentifyObjectResponse(guid=1, ints={19: 5})))
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        message.guid = 2
    with pytest.raises(TypeError):
        message.ints[19] = 6


def test_messages_are_equal_by_class_and_fields():
    assert m.UseItem(1) == m.UseItem(1)
    assert m.UseItem(1) not in (m.UseItem(2), m.UseItem(1, action_seq=1), m.DropItem(1))


def test_repr_leaves_out_defaults():
    assert repr(m.WeenieDesc(name="Pyreal", value=0)) == "WeenieDesc(name='Pyreal', value=0)"
