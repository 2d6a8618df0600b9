"""The viewer's port, and who is let in."""

import asyncio
import contextlib
import http.client
import socket
from urllib.parse import urlsplit

import pytest
import trio
import wsproto
import wsproto.events

import portalspace
from portalspace.hosting.background import on_own_thread
from portalspace.viewer.route_file import UPLOAD_LIMIT
from portalspace.viewer.server import TAB_LIMIT
from portalspace.viewer.tab import MESSAGE_LIMIT
from tests.client.leftovers import nothing_left
from tests.client.viewer.support import TIMEOUT

NEXT = '{"do": "next", "land": [], "plans": [], "drawer": ""}'


@pytest.fixture
def url():
    with on_own_thread(portalspace.view([]), "viewer") as viewer:
        yield urlsplit(viewer.url)


def get(url, path, **headers):
    connection = http.client.HTTPConnection(url.netloc, timeout=TIMEOUT)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


class Socket:
    def __init__(self, url, path=None, host=None, origin=...):
        host = host or url.netloc
        origin = f"http://{host}" if origin is ... else origin
        self.stream = socket.create_connection((url.hostname, url.port), TIMEOUT)
        self.protocol = wsproto.WSConnection(wsproto.ConnectionType.CLIENT)
        headers = [(b"origin", origin.encode())] if origin else []
        request = wsproto.events.Request(host, path or f"{url.path}socket", extra_headers=headers)
        self.accepted = isinstance(self.exchange(request), wsproto.events.AcceptConnection)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()

    def exchange(self, event):
        self.stream.sendall(self.protocol.send(event))
        while (answer := next(self.protocol.events(), None)) is None:
            self.protocol.receive_data(self.stream.recv(65536) or None)
        return answer


def test_the_page_comes_with_its_policy_and_its_types(url):
    page = get(url, url.path)
    assert (url.hostname, page.status) == ("127.0.0.1", 200)
    assert "default-src 'none'; script-src 'self'" in page.headers["content-security-policy"]
    assert page.headers["referrer-policy"] == "no-referrer"
    assert get(url, f"{url.path}map/map.js").headers.get_content_type() == "text/javascript"
    assert get(url, f"{url.path}../server.py").status == 404


def test_every_path_needs_the_token(url):
    for prefix in ("/", "/guess/", url.path[:-2] + "/", "/%C3%A9/", f"/{url.path}"):
        assert get(url, prefix).status == get(url, f"{prefix}main.js").status == 403
        with Socket(url, path=f"{prefix}socket") as tab:
            assert not tab.accepted


def test_only_the_pages_own_origin_is_let_in(url):
    for origin in ("http://example.invalid", "http://127.0.0.1:1", "null"):
        assert get(url, url.path, origin=origin).status == 403
    for origin in ("http://example.invalid", "http://127.0.0.1:1", "null", None, ...):
        with Socket(url, origin=origin) as tab:
            assert tab.accepted == (origin is ...)


@pytest.mark.parametrize(
    ("host", "is_ours"), [("localhost:1234", True), ("localhost.example.invalid", False)]
)
def test_only_this_machines_names_are_answered_to(url, host, is_ours):
    assert get(url, url.path, host=host).status == (200 if is_ours else 403)
    with Socket(url, host=host) as tab:
        assert tab.accepted == is_ours


def test_a_message_that_is_too_big_closes_the_socket(url):
    request = NEXT
    with Socket(url) as tab:
        frame = tab.exchange(wsproto.events.TextMessage(request.ljust(MESSAGE_LIMIT)))
        assert '"sessions":[]' in frame.data
        answer = tab.exchange(wsproto.events.TextMessage(request.ljust(MESSAGE_LIMIT + 1)))
        assert answer.code == 1009


def test_a_malformed_connection_ends_only_itself(url):
    with Socket(url) as tab, socket.create_connection((url.hostname, url.port), TIMEOUT) as bad:
        upgrade = wsproto.WSConnection(wsproto.ConnectionType.CLIENT)
        bad.sendall(upgrade.send(wsproto.events.Request(url.netloc, "/")) + b"stray bytes")
        with contextlib.suppress(ConnectionError):
            while bad.recv(4096):
                pass
        frame = tab.exchange(wsproto.events.TextMessage(NEXT))
        assert '"sessions":[]' in frame.data
    assert get(url, url.path).status == 200


def test_there_is_a_limit_on_tabs(url):
    tabs = [Socket(url) for _ in range(TAB_LIMIT + 1)]
    for tab in tabs:
        tab.stream.close()
    assert [tab.accepted for tab in tabs] == [True] * TAB_LIMIT + [False]


def test_leaving_with_a_tab_open_leaves_nothing_behind(caplog):
    with nothing_left():
        with on_own_thread(portalspace.view([]), "viewer") as viewer:
            tab = Socket(urlsplit(viewer.url))
            assert tab.accepted
        tab.stream.close()
    assert [record for record in caplog.records if record.levelname != "INFO"] == []


async def test_each_viewer_has_a_token_and_a_port_of_its_own():
    async with portalspace.view([]) as first, portalspace.view([]) as second:
        assert urlsplit(first.url).path != urlsplit(second.url).path
        for port in (urlsplit(first.url).port, 70_000):
            with pytest.raises(portalspace.ConfigError, match=f"cannot serve on port {port}"):
                async with portalspace.view([], port=port):
                    pass


def test_it_serves_under_asyncio():
    async def main():
        async with portalspace.view([]) as viewer:
            url = urlsplit(viewer.url)
            return (await asyncio.to_thread(get, url, url.path)).status

    assert asyncio.run(main()) == 200


async def test_a_program_can_wait_for_the_first_tab():
    async with portalspace.view([]) as viewer:
        with trio.move_on_after(0.05) as unwatched:
            await viewer.wait_opened()
        assert unwatched.cancelled_caught
        tab = await trio.to_thread.run_sync(Socket, urlsplit(viewer.url))
        with tab.stream, trio.fail_after(TIMEOUT):
            await viewer.wait_opened()


@pytest.mark.parametrize(
    ("points", "status"),
    [
        ('[{"x": 100, "y": 100, "z": 0, "cell": 0}]', 200),
        ('[{"x": NaN, "y": 100, "z": 0, "cell": 0}]', 400),
        ("[7]", 400),
        ("[" * 5000, 400),
        (" " * UPLOAD_LIMIT, 413),
    ],
    ids=["good", "no number", "no point", "nested", "too long"],
)
def test_a_drawn_route_is_checked(url, points, status):
    body = f'{{"key": "", "kind": "once", "points": {points}}}'
    with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=TIMEOUT)) as connection:
        connection.request("POST", f"{url.path}route.nav", body)
        assert connection.getresponse().status == status
