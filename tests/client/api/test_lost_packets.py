"""Particular packets lost, doubled and swapped, between a whole client and the sandbox."""

import pytest
import trio
import trio.lowlevel

import portalspace
from portalspace.actors.protocol.lifetime import Transmit
from portalspace.net import messages as m
from portalspace.net.transport.packet import Flag, parse_packet, unpack_sequences
from portalspace.testing import simulated

MOST_IDS_IN_A_REQUEST = 115


class Meddler:
    """Stands in one direction. `plan` gives the fate of the first packet with each text."""

    def __init__(self, plan):
        self.plan, self.held = plan, []

    def carry(self, data, parcel):
        fault = next((self.plan.pop(text) for text in list(self.plan) if text in data), None)
        if fault == "swap":
            self.held.append(parcel)
            return []
        held, self.held = self.held, []
        return [parcel] * {None: 1, "drop": 0, "duplicate": 2}[fault] + held


def meddle(server, upwards, downwards):
    """Returns the list of all packets from the client."""
    up, down, sent = Meddler(upwards), Meddler(downwards), []
    receive, collect = server.receive_datagram, server.datagrams_to_send

    def receive_datagram(data, peer, port, now):
        sent.append(parse_packet(data))
        for each in up.carry(data, data):
            receive(each, peer, port, now)

    server.receive_datagram = receive_datagram
    server.datagrams_to_send = lambda now: [
        each for outgoing in collect(now) for each in down.carry(outgoing.data, outgoing)
    ]
    return sent


async def talk(sim, client, lines):
    """One packet each way for each line, faster than `say` would let them go."""
    for line in lines:
        command = Transmit(client.snapshot.session.authority, (m.Talk(line),))
        sim.runtime.dispatcher.tell(client.crew.session, command)
        await trio.sleep(0.04)
    await trio.sleep(10)


@pytest.mark.parametrize("fault", ["drop", "duplicate", "swap"])
@simulated(world="empty", message_history=1000)
async def test_each_of_twenty_packets_may_go_astray_in_both_directions(sim, fault):
    lines = [f"<{number}>" for number in range(20 * 20 + 300)]
    upwards = {lines[20 * turn + turn].encode(): fault for turn in range(20)}
    downwards = {lines[20 * turn + 19 - turn].encode(): fault for turn in range(20)}
    async with sim.connect(reconnect=False) as client:
        heard = client.events(portalspace.Chat)
        meddle(sim.server, upwards, downwards)
        await talk(sim, client, lines)
        assert upwards == downwards == {}
        assert [each.text for each in sim.server.received("Alice", m.Talk)] == lines
        assert [each.text for each in iter(heard.poll, None)] == lines


@simulated(world="empty")
async def test_two_hundred_lost_packets_are_asked_for_as_ace_wants(sim):
    lines = [f"<{number}>".ljust(400, ".") for number in range(201)]
    async with sim.connect(reconnect=False) as client:
        heard = client.events(portalspace.Tell)
        sent = meddle(sim.server, {}, {line.encode(): "drop" for line in lines[:200]})
        for line in lines:
            sim.server.tell("Alice", line)
            await trio.lowlevel.checkpoint()
        await trio.sleep(10)
        assert [each.text for each in iter(heard.poll, None)] == lines
    requests = [packet for packet in sent if Flag.REQUEST_RETRANSMIT in packet.options]
    sizes = [len(unpack_sequences(each.options[Flag.REQUEST_RETRANSMIT])) for each in requests]
    assert max(sizes) == MOST_IDS_IN_A_REQUEST
    assert all(not each.flags & Flag.MASKED and each.key() == 0 for each in requests)


@simulated(world="empty", session_timeout=600)
async def test_a_packet_that_the_server_no_longer_has_ends_in_a_reported_loss(sim):
    async with sim.connect(reconnect=False, link_timeout=500) as client:
        collect = sim.server.datagrams_to_send
        sim.server.datagrams_to_send = lambda now: [
            each for each in collect(now) if b"never arrives" not in each.data
        ]
        sim.server.tell("Alice", "never arrives")
        with pytest.raises(
            portalspace.ConnectionLost, match=r"cannot resend a lost packet: packet"
        ):
            await client.wait_closed()


@simulated(seeds=3, world="empty")
async def test_the_last_packet_is_recovered_while_the_client_stays_idle(sim):
    async with sim.connect() as client:
        await trio.sleep(3 + sim.seed)
        meddle(sim.server, plan := {b"last words": "drop"}, {})
        await client.say("last words", timeout=3)
        await trio.sleep(30)
        assert plan == {}
        assert [each.text for each in sim.server.received("Alice", m.Talk)] == ["last words"]
