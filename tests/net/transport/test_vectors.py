"""Both ends against bytes that ACE wrote or judged."""

import struct

import pytest
from attrs import asdict

from portalspace.net.transport import (
    ClientConnection,
    ConnectRequest,
    LoginRequest,
    MessageReceived,
    Port,
    ServerConnection,
    read_connect_response,
    read_login_request,
)
from portalspace.net.transport.events import RemoteProtocolError
from portalspace.net.transport.keys import KeyStream
from portalspace.net.transport.packet import (
    Flag,
    encode_packet,
    hash32,
    parse_client_packet,
    parse_packet,
    unpack_sequences,
)
from portalspace.net.transport.server import KEY_REACH
from tests.conformance import load
from tests.net.transport.support import keys_of, of_type

pytestmark = pytest.mark.conformance

DATAGRAMS = load("transport/datagrams.json")
WINDOW = load("transport/key_window.json")
CONVERSATIONS = ["conversation_clean", "conversation_lossy"]


def cases(rows):
    return pytest.mark.parametrize("case", rows, ids=[row["name"] for row in rows])


def terms_of(connect):
    return ConnectRequest(**connect | {"cookie": int(connect["cookie"], 16)})


def arrivals(conversation, direction):
    for row in conversation["datagrams"]:
        if row["dir"] == direction and row["fate"] != "dropped":
            yield bytes.fromhex(row["hex"]), Port(row["server_port"] - 9000), row["t"]


def received(connection):
    events = of_type(connection.take_events(), MessageReceived)
    return [(event.sequence, event.queue, event.payload.hex()) for event in events]


def listed(conversation, direction):
    return [(m["sequence"], m["queue"], m["hex"]) for m in conversation["messages"][direction]]


def test_key_streams():
    for stream in load("transport/isaac.json")["streams"]:
        assert keys_of(stream["seed"], len(stream["keys"])) == stream["keys"]


def test_hash():
    for case in load("transport/hash32.json")["cases"]:
        assert hash32(bytes.fromhex(case["data_hex"])) == case["hash"]


@cases(WINDOW["cases"])
def test_key_window(case):
    keys = keys_of(WINDOW["seed"], max(case["key_indexes"]) + 1)
    stream = KeyStream(WINDOW["seed"])
    assert [stream.accept(keys[i], KEY_REACH) for i in case["key_indexes"]] == case["accepted"]


def decoded_options(packet, data):
    decoders = {
        Flag.ACK: ("ack", lambda b: struct.unpack("<I", b)[0]),
        Flag.REQUEST_RETRANSMIT: ("request_retransmit", lambda b: list(unpack_sequences(b))),
        Flag.REJECT_RETRANSMIT: ("reject_retransmit", lambda b: list(unpack_sequences(b))),
        Flag.CONNECT_REQUEST: ("connect", ConnectRequest.unpack),
        Flag.CONNECT_RESPONSE: ("cookie", lambda _: f"0x{read_connect_response(data):016X}"),
        Flag.LOGIN_REQUEST: ("login", lambda _: asdict(read_login_request(data))),
        Flag.TIME_SYNC: ("time_sync", lambda b: struct.unpack("<d", b)[0]),
        Flag.ECHO_REQUEST: ("echo_request", lambda b: struct.unpack("<f", b)[0]),
        Flag.ECHO_RESPONSE: ("echo_response", lambda b: list(struct.unpack("<ff", b))),
        Flag.FLOW: ("flow", lambda b: list(struct.unpack("<IH", b))),
    }
    return {decoders[flag][0]: decoders[flag][1](raw) for flag, raw in packet.options.items()}


@cases(DATAGRAMS["s2c"] + [case for case in DATAGRAMS["c2s"] if case["accepted"]])
def test_datagram_decodes_and_encodes(case):
    data = bytes.fromhex(case["hex"])
    packet = parse_packet(data)
    assert {name: getattr(packet, name) for name in case["header"]} == case["header"]
    assert b"".join(packet.options.values()).hex() == case["optional_hex"]
    options = {k: terms_of(v) if k == "connect" else v for k, v in case["optional"].items()}
    assert decoded_options(packet, data) == options
    assert [
        (f.sequence, f.id, f.count, f.size, f.index, f.queue, f.data.hex())
        for f in packet.fragments
    ] == [
        tuple(f[name] for name in ("sequence", "id", "count", "size", "index", "queue", "data_hex"))
        for f in case["fragments"]
    ]
    assert packet.key() == (case["key"] or 0)
    if case["key"] is not None:
        assert keys_of(case["seed"], case["key_index"] + 1)[-1] == case["key"]
    header = {"sender": packet.id, "time": packet.time, "iteration": packet.iteration}
    parts = (packet.sequence, packet.flags, packet.options, packet.fragments)
    assert encode_packet(*parts, key=case["key"], **header) == data


@cases(DATAGRAMS["c2s"])
def test_client_datagram_gets_the_verdict_of_ace(case):
    try:
        packet = parse_client_packet(bytes.fromhex(case["hex"]))
    except RemoteProtocolError:
        assert not case["parsed"]
        return
    assert case["parsed"]
    if packet.flags & Flag.MASKED:
        assert KeyStream(case["seed"]).accept(packet.key(), KEY_REACH) == case["accepted"]
    else:
        assert (packet.key() == 0) == case["accepted"]


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_client_hears_a_conversation(name):
    conversation = load(f"transport/{name}.json")
    login = next(arrivals(conversation, "c2s"))[0]
    timestamp = read_login_request(login).timestamp
    client = ClientConnection(
        conversation["account"], conversation["password"], 0.0, timestamp=timestamp
    )
    assert [datagram.data for datagram in client.datagrams_to_send(0.0)] == [login]
    for data, port, now in arrivals(conversation, "s2c"):
        client.receive_datagram(data, port, now)
    assert received(client) == listed(conversation, "s2c")
    assert client.connected
    assert client.statistics.bad_checksums == client.statistics.malformed == 0


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_server_hears_a_conversation(name):
    conversation = load(f"transport/{name}.json")
    server = ServerConnection(terms_of(conversation["connect"]), 0.0)
    server.send_connect_request(0.0)
    assert server.datagrams_to_send(0.0)[0].data == next(arrivals(conversation, "s2c"))[0]
    server.authenticate()
    for data, port, now in arrivals(conversation, "c2s"):
        if port is Port.PRIMARY:
            server.receive_datagram(data, now)
        else:
            server.receive_connect_response(read_connect_response(data), now)
    assert received(server) == listed(conversation, "c2s")
    assert server.connected
    assert server.statistics.bad_checksums == server.statistics.malformed == 0


@cases(load("transport/refusals.json")["cases"])
def test_refusal_reaches_the_client_before_any_handshake(case):
    client = ClientConnection(case["account"], "secret", 0.0)
    for data, port, now in 2 * list(arrivals(case, "s2c")):
        client.receive_datagram(data, port, now)
    assert received(client) == listed(case, "s2c")
    assert not client.connected


@cases([case for case in load("transport/refusals.json")["cases"] if case["connect"]])
def test_server_refuses_with_the_bytes_of_ace(case):
    server = ServerConnection(terms_of(case["connect"]), 0.0)
    server.send_connect_request(0.0)
    for _, queue, payload in listed(case, "s2c"):
        server.send_message(bytes.fromhex(payload), queue)
    ours = [(datagram.data, datagram.port) for datagram in server.datagrams_to_send(0.0)]
    assert ours == [(data, port) for data, port, _ in arrivals(case, "s2c")][:2]


def test_login_request_is_encoded_as_ace_accepted_it():
    logins = [case for case in DATAGRAMS["c2s"] if "login" in case.get("optional", {})]
    for case in logins:
        if "without the inner" not in case["name"]:
            assert LoginRequest(**case["optional"]["login"]).encode().hex() == case["hex"]
    assert logins
