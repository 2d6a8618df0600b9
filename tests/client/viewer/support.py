"""A page without a browser, and a town on a thread of its own for a real one."""

import contextlib
import functools
import json
import math
import os
import shutil
import threading

import trio
from starlette.websockets import WebSocket

import portalspace
from portalspace.hosting.background import on_own_thread, open_background
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.viewer.places import describe_place
from portalspace.viewer.sessions import Sessions
from portalspace.viewer.tab import Tab

CHROMIUM = os.environ.get("PORTALSPACE_BROWSER") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
TIMEOUT = 60
MAIN = "from portalspace.cli import main; main()"


class Page:
    """Speaks to a tab as the real page does, and keeps what the frames have said."""

    def __init__(self):
        self.state, self.figures, self.lines = {}, {}, []
        self.frames, self.drawer, self.trail = 0, "pack", []
        self.closed_for = None
        self._outbox, inbox = trio.open_memory_channel(math.inf)
        self._answered = trio.Event()
        self._outbox.send_nowait({"type": "websocket.connect"})
        self.socket = WebSocket({"type": "websocket"}, inbox.receive, self._hear)

    def send_text(self, text):
        self._outbox.send_nowait({"type": "websocket.receive", "text": text})

    def send(self, do, **details):
        self.send_text(json.dumps({"do": do, **details}))

    def order(self, do, **details):
        status = self.state["status"]
        self.send(do, session=status["session"], generation=status["generation"], **details)

    def hold(self, forward=0, sidestep=0, turn=0):
        self.order("keys", forward=forward, sidestep=sidestep, turn=turn, run=True)

    def act(self, thing, verb=None, **details):
        self.order("act", **identity(thing), verb=verb, **details)

    def press(self, label, holder, **details):
        """Presses a button of a section, a row or the selection."""
        (order,) = (each["order"] for each in holder["buttons"] if each["label"] == label)
        self.order(**order, **details)

    def walk_to(self, position):
        self.order("walk", **describe_place(position))

    async def select(self, thing):
        self.send("select", **identity(thing))
        await self.until(lambda: (self.state["selection"] or {}).get("guid") == thing["guid"])
        return self.state["selection"]

    def close(self):
        self._outbox.send_nowait({"type": "websocket.disconnect", "code": 1001})

    def figure(self, name):
        return next((each for each in self.figures.values() if each["name"] == name), None)

    def section(self, title):
        sections = self.state["dealings"] + (self.state["drawer"] or {}).get("sections", [])
        return next((each for each in sections if each["title"] == title), None)

    def rows(self, title):
        return {row["name"]: row for row in (self.section(title) or {}).get("rows", ())}

    def texts(self, style):
        return [line["text"] for line in self.lines if line["style"] == style]

    async def pull(self, land=()):
        self._answered = trio.Event()
        self.send("next", land=list(land), plans=[], drawer=self.drawer)
        await self._answered.wait()

    async def until(self, condition):
        with trio.fail_after(TIMEOUT):
            while not (found := condition()):
                await self.pull()
        return found

    async def watch_for(self, seconds):
        with trio.move_on_after(seconds):
            while True:
                await self.pull()

    async def _hear(self, message):
        if message["type"] == "websocket.close":
            self.closed_for = message["reason"]
        elif message["type"] == "websocket.send":
            self._apply(json.loads(message["text"], parse_constant=_not_json))
        else:
            return
        self._answered.set()

    def _apply(self, frame):
        self.frames += 1
        self.latest = dict(frame)
        if frame.pop("fresh", False):
            self.state, self.figures, self.lines, self.trail = {}, {}, [], []
        self.trail += frame.pop("trail", ())
        for guid in frame.pop("gone", ()):
            del self.figures[guid]
        self.figures |= {row["guid"]: row for row in frame.pop("moved", ())}
        self.lines += frame.pop("lines", ())
        self.state |= frame


def identity(thing):
    return {"guid": thing["guid"], "incarnation": thing["incarnation"]}


def _not_json(word):
    raise AssertionError(f"no browser would read {word}")


@contextlib.asynccontextmanager
async def open_page(subject):
    async with Sessions(subject).open() as sessions, open_background() as background:
        page = Page()
        background.start(Tab(sessions, page.socket).serve)
        await page.pull()
        yield page


def record_a_walk(path):
    """Ten minutes, as a capture and a journal. Alice speaks, runs 20 m north, and at 300 s is
    teleported 200 m further.
    """

    @simulated(world="empty")
    async def play(sim):
        async with sim.connect(record=path, journal=path.with_suffix(".journal")) as alice:
            await alice.say("Setting out.")
            await alice.sleep(10)
            await alice.move_to(spot(0, 20))
            await trio.sleep_until(300)
            sim.server.teleport("Alice", spot(0, 220))
            await alice.sleep(10)
            await alice.say("Far away.")
            await trio.sleep_until(600)

    play()
    return path


class Town:
    """The sandbox on loopback with Alice in it, and a viewer on its runtime."""

    def __init__(self, sandbox, runtime, url):
        self.sandbox, self.server, self.runtime, self.url = sandbox, sandbox.server, runtime, url
        self._token = trio.lowlevel.current_trio_token()

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, **settings):
        async with (
            portalspace.open_sandbox(log_off_time=0.05, **settings) as sandbox,
            portalspace.Runtime(geometry=sandbox.geometry) as runtime,
            portalspace.view(runtime) as viewer,
        ):
            town = cls(sandbox, runtime, viewer.url)
            town.alice = await town.log_in("alice")
            yield town

    @classmethod
    def on_a_thread(cls, **settings):
        return on_own_thread(cls.open(**settings), "town")

    async def log_in(self, account):
        client = self.runtime.launch(self.sandbox.address, account=account, password="practice")
        await client.ready()
        return client

    def run(self, function, *arguments):
        return trio.from_thread.run(function, *arguments, trio_token=self._token)

    def call(self, function, *arguments, **keywords):
        call = functools.partial(function, *arguments, **keywords)
        return trio.from_thread.run_sync(call, trio_token=self._token)

    @contextlib.contextmanager
    def paused(self):
        """Holds up the town's thread, and with it the viewer."""
        resumed = threading.Event()
        self._token.run_sync_soon(resumed.wait, TIMEOUT)
        try:
            yield
        finally:
            resumed.set()

    def until(self, condition):
        """Waits for something on the server, which announces nothing."""

        async def poll():
            with trio.fail_after(TIMEOUT):
                while not condition():  # noqa: ASYNC110
                    await trio.sleep(0.02)

        self.run(poll)
