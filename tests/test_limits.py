"""A server that floods or forges, over the in-memory link, while a second client plays on."""

import contextlib
import logging
import struct
import tracemalloc

import pytest
import trio

from portalspace import Chat, ConnectionLost, FellBehind
from portalspace.actors.directory import parking, table
from portalspace.actors.session.inbox import MALFORMED_LOGGED
from portalspace.hosting import history
from portalspace.net import messages as m
from portalspace.net.transport.fragments import MAX_PENDING_FRAGMENTS
from portalspace.net.transport.packet import Fragment
from portalspace.testing import simulated

KIB, MIB = 2**10, 2**20
QUICK = {"world": "empty", "log_off_time": 0}
FORGED_COUNT = m.encode(m.ViewContents(1, ()))[:-4] + b"\xff\xff\xff\xff"


@contextlib.asynccontextmanager
async def victim(sim, *, peak):
    """Alice, who is left alone once her session ends. Bob must notice nothing."""
    async with sim.connect("bob") as bob:
        alice = sim.launch("alice", reconnect=False)
        await alice.ready()
        authority = bob.snapshot.session.authority
        tracemalloc.start()
        try:
            yield alice
            assert tracemalloc.get_traced_memory()[1] < peak
        finally:
            tracemalloc.stop()
        await bob.say("still here")
        assert bob.snapshot.session.authority == authority


async def send(sim, payloads):
    for payload in payloads:
        sim.server.send("Alice", payload)
    await trio.sleep(0.1)


async def send_fragments(sim, fragments):
    """Under the right number and key, as only the server itself could."""
    connection = sim.server._player("Alice").session.connection
    connection._send_numbered({}, fragments, connection._keys.take(), trio.current_time())
    await send(sim, [m.SystemChat("and so on", 0)])


async def refusal(client):
    with trio.fail_after(1), pytest.raises(ConnectionLost) as caught:
        await client.wait_closed()
    return str(caught.value)


@simulated(**QUICK)
async def test_a_forged_count_of_items_costs_only_its_message(sim, caplog):
    async with victim(sim, peak=MIB) as alice:
        await send(sim, [FORGED_COUNT])
        await alice.say("unharmed")
    assert "ViewContents: a count of 4294967295 with 0 bytes left" in caplog.text


@simulated(**QUICK)
async def test_a_forged_count_of_fragments_ends_the_session(sim):
    async with victim(sim, peak=MIB) as alice:
        await send_fragments(sim, [Fragment(10_000, 0, 0xFFFF, 0, 9, b"more")])
        assert "a message in 65535 fragments, over 2048" in await refusal(alice)


@simulated(**QUICK)
async def test_an_endless_stream_of_fragments_ends_the_session(sim):
    async with victim(sim, peak=4 * MIB) as alice:
        for number in range(MAX_PENDING_FRAGMENTS // 2000 + 1):
            pieces = [Fragment(10_000 + number, 0, 2048, i, 9, b"more") for i in range(2000)]
            await send_fragments(sim, pieces)
        assert f"over {MAX_PENDING_FRAGMENTS} fragments wait" in await refusal(alice)


@simulated(**QUICK)
async def test_a_flood_of_objects_ends_the_session(sim, monkeypatch):
    monkeypatch.setattr(table, "ENTITY_LIMIT", 100)
    thing = m.WeenieDesc(name="Pebble")
    async with victim(sim, peak=MIB) as alice:
        await send(sim, (m.CreateObject(guid=0x9000_0000 + i, weenie=thing) for i in range(150)))
        assert "more than 100 objects" in await refusal(alice)
    assert {type(failure.error) for failure in sim.failures} == {ConnectionLost}
    sim.failures.clear()


FLOODS = {
    "chat": lambda number: m.encode(m.SystemChat(f"{number:200}", 0)),
    "unknown": lambda number: struct.pack("<I200x", 0x10_0000 + number),
    "malformed": lambda number: FORGED_COUNT,
    "early": lambda number: m.encode(m.SetState(0x9000_0000 + number, 0, 0, 1)),
}


@pytest.mark.parametrize("kind", FLOODS)
@simulated(**QUICK)
async def test_a_flood_of_messages_fills_neither_memory_nor_the_log(sim, kind, monkeypatch, caplog):
    monkeypatch.setattr(history, "HISTORY_LIMIT", 50)
    monkeypatch.setattr(parking, "PARKING_LIMIT", 50)
    sim.runtime.dispatcher.observers = ()  # the failure report would keep the latest messages
    async with victim(sim, peak=MIB) as alice:
        caplog.set_level(logging.DEBUG)
        held, heard = [], alice.snapshot.session.traffic.messages
        for wave in range(3):
            await send(sim, map(FLOODS[kind], range(100 * wave, 100 * (wave + 1))))
            await trio.sleep(10)  # until an echo lets the server drop its own copies
            held.append(tracemalloc.get_traced_memory()[0])
        assert alice.snapshot.session.traffic.messages >= heard + 300
        assert held[2] - held[1] < 10 * KIB
        assert len(caplog.records) == (MALFORMED_LOGGED + 1 if kind == "malformed" else 0)
        await alice.say("unharmed")


@simulated(**QUICK)
async def test_a_reader_who_falls_behind_a_flood_is_told(sim):
    async with victim(sim, peak=MIB) as alice:
        lines = alice.events(limit=10)
        await send(sim, (m.HearSpeech(str(number), "Crier", 1, 2) for number in range(50)))
        with pytest.raises(FellBehind):
            lines.poll()
        assert [line.text for line in iter(lines.poll, None) if isinstance(line, Chat)][-1] == "49"
