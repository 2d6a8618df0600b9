import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.net.transport import (
    ClientConnection,
    CloseReason,
    HandshakeCompleted,
    LoginRequest,
    Port,
    ServerConnection,
    ServerTime,
    read_client_id,
    read_connect_response,
    read_login_request,
)
from portalspace.net.transport.packet import Flag, encode_packet, parse_packet
from tests.net.transport.support import PASSWORD, TERMS, Pair, of_type, payloads

TEXT = st.text(st.characters(max_codepoint=0xFFFF, exclude_categories=["Cs"]), max_size=50)


def test_the_handshake_uses_both_ports():
    pair = Pair.connected()
    primary, secondary = Port
    assert [d.port for d in pair.wire["up"]] == [primary, secondary, primary]
    assert [d.port for d in pair.wire["down"]] == [primary, secondary, secondary]
    assert of_type(pair.client_events, HandshakeCompleted) == [HandshakeCompleted(TERMS.client_id)]
    assert of_type(pair.client_events, ServerTime)[0] == ServerTime(TERMS.server_time)


def test_the_connect_response_is_repeated_until_the_password_has_been_checked():
    pair = Pair(password_check=1.0)
    pair.run(0.99)
    assert not pair.server.connected
    pair.run(0.3)
    assert pair.client.connected


def test_a_connect_response_needs_the_right_cookie_and_a_checked_password():
    server = ServerConnection(TERMS, 0.0)
    assert not server.receive_connect_response(TERMS.cookie, 0.0)
    server.authenticate()
    assert not server.receive_connect_response(TERMS.cookie + 1, 0.0)
    assert server.receive_connect_response(TERMS.cookie, 0.0)
    assert not server.receive_connect_response(TERMS.cookie, 0.0)


def test_an_unanswered_login_request_is_not_repeated():
    pair = Pair()
    pair.up.blackout = True
    pair.run(60)
    assert len(pair.wire["up"]) == 1
    assert (pair.client.closed.reason, pair.closed_at) == (CloseReason.NO_ANSWER, 1003)
    assert pair.client.next_deadline() is None


def test_a_damaged_connect_request_spoils_the_attempt():
    pair = Pair()
    pair.tamper["down"] = lambda data: [data[:-1] + b"\xff"]
    pair.run(3)
    assert pair.client.closed.reason is CloseReason.HANDSHAKE_SPOILED


def test_a_spoiled_attempt_frees_its_half_open_session():
    pair = Pair(password_check=60)
    pair.run(3.1)
    assert pair.client.closed.reason is CloseReason.HANDSHAKE_SPOILED
    assert pair.server.closed.reason is CloseReason.CLIENT_DISCONNECTED


def test_a_refused_version_needs_no_connect_request():
    server, client = ServerConnection(TERMS, 0.0), ClientConnection("heron", PASSWORD, 0.0)
    server.send_message(b"wrong version", 9)
    server.close()
    [refusal] = server.datagrams_to_send(0.0)
    assert (refusal.port, parse_packet(refusal.data).sequence) == (Port.PRIMARY, 0)
    client.receive_datagram(refusal.data, refusal.port, 0.0)
    assert payloads(client.take_events()) == [b"wrong version"]


def test_a_message_waits_for_the_handshake():
    pair = Pair()
    pair.client.send_message(b"early", 4)
    pair.run(1)
    assert payloads(pair.server_events) == [b"early"]


@given(TEXT, TEXT)
def test_credentials_arrive_as_typed(account, password):
    login = LoginRequest(account, password)
    assert read_login_request(login.encode()) == login


@pytest.mark.parametrize(
    ("account", "password", "cause"),
    [
        ("a" * 65, "x", "account name is longer"),
        ("a", "x" * 256, "password is longer"),
        ("a", "\U0001f511", "password has a character"),
    ],
)
def test_credentials_that_cannot_be_sent_are_refused(account, password, cause):
    with pytest.raises(ValueError, match=cause) as error:
        ClientConnection(account, password, 0.0)
    assert password not in str(error.value)


def test_the_longest_credentials_fit_a_datagram():
    login = LoginRequest("\u20ac" * 64, "\u20ac" * 255)
    assert read_login_request(login.encode()) == login


def test_the_password_is_in_no_repr():
    client = ClientConnection("heron", PASSWORD, 0.0)
    [datagram] = client.datagrams_to_send(0.0)
    assert PASSWORD.encode() in datagram.data
    things = (client, datagram, parse_packet(datagram.data), read_login_request(datagram.data))
    assert PASSWORD not in repr(things)


def test_a_login_request_cut_anywhere_is_no_login():
    body = parse_packet(LoginRequest("heron", PASSWORD).encode()).options[Flag.LOGIN_REQUEST]
    for size in range(len(body)):
        assert read_login_request(encode_packet(0, 0, {Flag.LOGIN_REQUEST: body[:size]})) is None


def test_a_listener_can_tell_the_kinds_of_datagram_apart():
    login, response, echo = (datagram.data for datagram in Pair.connected().wire["up"])
    assert [read_connect_response(d) for d in (login, response, b"")] == [None, TERMS.cookie, None]
    assert [read_login_request(d) for d in (response, echo, b"")] == [None, None, None]
    assert [read_client_id(d) for d in (echo, b"")] == [TERMS.client_id, None]
