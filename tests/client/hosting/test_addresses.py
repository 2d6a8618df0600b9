import socket

import pytest

from portalspace import ConfigError, ConnectionFailed
from portalspace.hosting.addresses import ServerAddress


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("127.0.0.1:9010", "127.0.0.1", 9010),
        ("play.example", "play.example", 9000),
        ("  Play.Example:9010\r\n", "play.example", 9010),
        ("play.example : 9010", "play.example", 9010),
        ("play.example 9010", "play.example", 9010),
        ("UDP://play.example:9010/", "play.example", 9010),
        ("[::1]:9010", "::1", 9010),
        ("[::1]", "::1", 9000),
        ("::1", "::1", 9000),
        (("::1", 9010), "::1", 9010),
        (("localhost", 9010), "localhost", 9010),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, host, port):
    address = ServerAddress.parse(typed)
    assert address == (host, port)
    assert ServerAddress.parse(str(address)) == address


@pytest.mark.parametrize(
    "typed",
    ["", ":9000", "9000", "127.0.0.1.9000", "127.0.0.256", "a:1:2:x y", "host/path", "host:"],
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(ConfigError, match=r"no server address|must be a number"):
        ServerAddress.parse(typed)


@pytest.mark.parametrize("port", ["0", "65535", "-1", "nine", "9000.5", "9" * 5000])
def test_a_port_must_leave_room_for_the_next(port):
    with pytest.raises(ConfigError, match="from 1 to 65534"):
        ServerAddress.parse(f"host:{port}")


def test_an_address_with_a_password_in_it_is_not_repeated():
    with pytest.raises(ConfigError) as caught:
        ServerAddress.parse("me:hunter2@host:9000")
    assert "hunter2" not in str(caught.value)


def test_the_address_that_a_server_listens_on_means_this_machine():
    assert ServerAddress.parse("0.0.0.0:9010").resolve() == ("127.0.0.1", 9010)


def test_a_name_with_both_kinds_of_address_gives_ipv4(monkeypatch):
    found = [
        (socket.AF_INET6, 0, 0, "", ("::1", 1, 0, 0)),
        (socket.AF_INET, 0, 0, "", ("127.0.0.1", 1)),
    ]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    assert ServerAddress("localhost").resolve() == ("127.0.0.1", 9000)


def test_an_unknown_name_is_a_connection_failure(monkeypatch):
    def fail(*_, **__):
        raise socket.gaierror(-2, "Name not known")

    monkeypatch.setattr(socket, "getaddrinfo", fail)
    with pytest.raises(ConnectionFailed, match="cannot find the server 'nowhere': Name not known"):
        ServerAddress("nowhere").resolve()
