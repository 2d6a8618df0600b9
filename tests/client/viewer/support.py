"""A page without a browser, and a town on a thread of its own for a real one."""

import contextlib
import functools
import json
import math
import os
import shutil

import trio
from starlette.websockets import WebSocket

import portalspace
from portalspace.hosting.background import on_own_thread, open_background
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.viewer.stage import Stage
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


class Page:
    """Speaks to a tab as the real page does, and keeps what the frames have said."""

    def __init__(self):
        self.state, self.figures, self.lines = {}, {}, []
        self.frames = 0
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

    def act(self, thing, verb=None):
        self.order("act", guid=thing["guid"], incarnation=thing["incarnation"], verb=verb)

    def close(self):
        self._outbox.send_nowait({"type": "websocket.disconnect", "code": 1001})

    def figure(self, name):
        return next((each for each in self.figures.values() if each["name"] == name), None)

    def shelf(self, title):
        shelves = (shelf for shelf in self.state["inventory"] if shelf["title"] == title)
        return {item["name"]: item for shelf in shelves for item in shelf["items"]}

    def texts(self, style):
        return [line["text"] for line in self.lines if line["style"] == style]

    async def pull(self, land=()):
        self._answered = trio.Event()
        self.send("next", land=list(land))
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
            self.state, self.figures, self.lines = {}, {}, []
        for guid in frame.pop("gone", ()):
            del self.figures[guid]
        self.figures |= {row["guid"]: row for row in frame.pop("moved", ())}
        self.lines += frame.pop("lines", ())
        self.state |= frame


def _not_json(word):
    raise AssertionError(f"no browser would read {word}")


@contextlib.asynccontextmanager
async def open_page(sessions):
    async with Stage(sessions).open() as stage, open_background() as background:
        page = Page()
        background.start(Tab(stage, page.socket).serve)
        await page.pull()
        yield page


def record_a_walk(path):
    """Ten minutes, in which Alice speaks at the start and later runs 20 m north."""

    @simulated(world="empty")
    async def play(sim):
        async with sim.connect(record=path) as alice:
            await alice.say("Setting out.")
            await alice.sleep(10)
            await alice.move_to(spot(0, 20))
            await alice.sleep(590)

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

    def until(self, condition):
        """Waits for something on the server, which announces nothing."""

        async def poll():
            with trio.fail_after(TIMEOUT):
                while not condition():  # noqa: ASYNC110
                    await trio.sleep(0.02)

        self.run(poll)
