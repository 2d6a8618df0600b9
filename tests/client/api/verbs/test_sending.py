import struct

import pytest

from portalspace import ActionRefused, Chat, RawMessage, Send
from portalspace.net import messages as m
from portalspace.testing import simulated

OWN_ACTION = struct.pack("<4I", 0xF7B1, 0, 0x7001, 42)
OWN_MESSAGE = struct.pack("<2I", 0x7002, 43)


@simulated(seeds=2, world="empty", loss=0.05)
async def test_a_message_or_its_bytes_reaches_the_server_and_verbs_go_on(sim):
    async with sim.connect("alice") as bot:
        for message in (m.Talk("one"), m.encode(m.Talk("two")), OWN_ACTION, m.PingRequest()):
            await bot.send(message)
        await bot.send(m.encode(m.PingRequest()) + b"more")
        assert [talk.text for talk in sim.server.received("Alice", m.Talk)] == ["one", "two"]
        assert [each.data for each in sim.server.received("Alice", m.Unknown)] == [OWN_ACTION]
        await bot.drop(bot.carried("Apple")[0])


@simulated(world="empty")
async def test_raw_messages_go_only_to_those_who_ask_and_outlast_a_reconnect(sim):
    async with sim.connect("alice") as bot:
        everything = bot.events()
        with bot.events(RawMessage) as stream:
            await bot.reconnect()
            assert m.PlayerDescription in {type(raw.message) for raw in iter(stream.poll, None)}
            cut = m.encode(m.SystemChat("hello"))[:7]
            for message in (m.SystemChat("hello"), OWN_MESSAGE, cut):
                sim.server.send("Alice", message)
            await bot.sleep(1)
            heard = {raw.data: raw.message for raw in iter(stream.poll, None)}
        assert m.SystemChat("hello") in heard.values()
        assert (heard[OWN_MESSAGE].opcode, heard[cut]) == (0x7002, None)
        assert not any(isinstance(event, RawMessage) for event in iter(everything.poll, None))

        numbers = []
        for _ in range(3):
            sim.server.send("Alice", m.HearSpeech("hi", "Bob", 1))
            numbers.append((await bot.wait_for(Chat, timeout=5)).sequence)
            await bot.sleep(0.1)
        assert numbers[2] == numbers[1] + 1, "raw messages are still being told"


@simulated(world="empty", log_off_time=0)
async def test_a_message_too_large_for_the_wire_is_refused_and_the_session_goes_on(sim):
    async with sim.connect("alice") as bot:
        with pytest.raises(ActionRefused, match="1000008 bytes; the limit is 917504"):
            await bot.send(OWN_MESSAGE + bytes(1_000_000))
        await bot.say("still here")


@simulated(world="empty")
async def test_a_password_is_neither_sent_nor_shown(sim):
    async with sim.connect("alice", password="hunter2") as bot:
        with pytest.raises(ActionRefused, match="password"):
            await bot.send(m.encode(m.Talk("hunter2")))
    action = Send(m.Talk("@passwd hunter2 hunter3"))
    assert "hunter" not in f"{action!r} {action.to_dict()}"


@pytest.mark.parametrize(
    ("message", "error"),
    [
        ("text", TypeError),
        (m.SystemChat("the server's"), TypeError),
        (b"\xb1\xf7", m.MalformedMessage),
        (m.Talk("caf\xe9"), m.UnreadableText),
    ],
)
def test_what_cannot_be_sent_fails_at_the_call(message, error):
    with pytest.raises(error):
        Send(message)
