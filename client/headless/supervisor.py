"""One session, from its first login to its exit code. Whatever goes wrong stays within it."""

import contextlib
import logging
import math
import traceback
from collections.abc import Callable

import attrs
import trio

from portalspace.actors.errors import (
    ConnectionFailed,
    Error,
    FellBehind,
    NotInWorld,
    RuntimeFailure,
    ServerSilent,
    first_of,
)
from portalspace.actors.events.base import Event
from portalspace.actors.events.session import (
    CharacterSelected,
    Connected,
    Disconnected,
    EnteredWorld,
)
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.api.client import Bot, Client
from portalspace.api.connecting import open_client
from portalspace.api.runtime import Runtime
from portalspace.headless import chat_box
from portalspace.headless.after_login import run_after_login
from portalspace.headless.bots import run_apart, whereabouts
from portalspace.headless.config import SessionConfig
from portalspace.headless.policies import IDLE, POLICIES
from portalspace.headless.status import StatusFile
from portalspace.hosting.options import Plan
from portalspace.hosting.outbox import HISTORY_LIMIT, EventStream

logger = logging.getLogger("portalspace.headless")

LOGIN_TIMEOUT = 20.0
"""Time for seven handshakes, of which a link that loses a fifth spoils one in three."""

HEARTBEAT_INTERVAL = 10.0

_RESTART_PAUSE = 1.0
_WATCHED = Connected, CharacterSelected, EnteredWorld, Disconnected, Chat, Notice


@attrs.frozen(kw_only=True)
class RunOptions:
    """What the command line asks of every session. `bot` takes the place of the idle policy."""

    bot: Bot | None = None
    duration: float = math.inf
    login_timeout: float = LOGIN_TIMEOUT
    heartbeat: bool = False


class Supervisor:
    def __init__(self, config: SessionConfig, plan: Plan, options: RunOptions) -> None:
        self.id = config.id
        self.on_chat: Callable[[Supervisor, Chat | Notice], None] | None = None
        self.characters: list[str] | None = None
        self.character: str | None = None
        self.logins = 0
        self.error: Error | None = None
        self.config, self._plan, self._options = config, plan, options
        self._status = StatusFile(config.status_file, config.id)
        self._client: Client | None = None
        self._playing, self._routine = trio.CancelScope(), trio.CancelScope()
        self._connected, self._prepared, self._started = trio.Event(), trio.Event(), trio.Event()

    @property
    def exit_code(self) -> int:
        return self.error.exit_code if self.error else 0

    @property
    def state(self) -> str:
        if self.error:
            return f"ended: {self.error}"
        return self._client.snapshot.session.phase if self._client else "not started"

    async def started(self) -> Client:
        """Waits for the first login and its routine. Raises NotInWorld if that never came."""
        await self._started.wait()
        if self._client is None or not self._client.in_world:
            raise NotInWorld("the character is not in the world")
        return self._client

    def stop(self) -> None:
        """Has `run` log off and return."""
        self._playing.cancel()

    async def run(self, runtime: Runtime) -> None:
        """Raises nothing: see `error`."""
        self._status.write("started")
        for plugin in self.config.plugins:
            self._status.write("pluginFailed", plugin=plugin, error="plugins are not supported")
        try:
            await self._attend(runtime)
        except Exception as error:
            self._fail(error, "the host")
        self._started.set()
        self._status.note_exit(self.error, probe=self.config.policy is None)
        if self.error:
            logger.error("%s: %s", self.id, self.error)
        elif self.logins:
            logger.info("%s has logged off", self.id)

    async def _attend(self, runtime: Runtime) -> None:
        async with (
            trio.open_nursery() as helpers,
            open_client(self.config.server, self._plan, runtime) as client,
        ):
            self._client = client
            # From the very first event, since the runtime's thread is already at work.
            events = client._subscribe(_WATCHED, HISTORY_LIMIT, since=(0, client.now))
            helpers.start_soon(self._watch, client, events, helpers)
            if self._options.heartbeat:
                helpers.start_soon(self._beat, client)
            with self._playing:
                await self._log_in(client)
                if self._connected.is_set() and self.config.policy is not None:
                    await self._play(client, self.config.policy)

    async def _log_in(self, client: Client) -> None:
        patient = self._plan.backoff.at_first_login
        seconds = math.inf if patient else self._options.login_timeout
        with trio.move_on_after(seconds):
            await self._connected.wait()
            return
        await client.close()
        if client.traffic.datagrams_received:
            self.error = ConnectionFailed(f"the login did not finish within {seconds:g} s")
        else:
            self.error = ServerSilent(f"{self.config.server} did not answer within {seconds:g} s")

    async def _play(self, client: Client, policy: str) -> None:
        """A bot that a lost connection interrupts is started again after the next login."""
        bot = self._options.bot if policy == IDLE else None
        name = "the bot" if bot else f"the policy {policy}"
        finished = False
        while not finished:
            await self._prepared.wait()
            finished = True
            try:
                if bot:
                    await run_apart(bot, f"{self.id}: {name}", client)
                else:
                    await POLICIES[policy](client)
            except* NotInWorld:
                finished = False
            except* Exception as errors:
                self._fail(errors, name, bot)
                self.stop()
            if not finished:
                await trio.sleep(_RESTART_PAUSE)
                logger.warning("%s: %s was cut off, and restarts at the next login", self.id, name)

    async def _watch(
        self, client: Client, events: EventStream[Event], helpers: trio.Nursery
    ) -> None:
        """Reads until the client has closed or given up, which ends all the rest."""
        while not helpers.cancel_scope.cancel_called:
            try:
                self._note(await anext(events), client, helpers)
            except FellBehind as error:
                logger.warning("%s: %s", self.id, error)
            except (StopAsyncIteration, Error) as end:
                self.error = end if isinstance(end, Error) else self.error
                helpers.cancel_scope.cancel()

    def _note(self, event: Event, client: Client, helpers: trio.Nursery) -> None:
        self._status.note(event)
        match event:
            case Connected():
                self.characters = [each.name for each in event.characters]
                self._connected.set()
                if self.config.policy is None:
                    names = ", ".join(self.characters)
                    logger.info("%s has the characters: %s", self.id, names or "none")
            case CharacterSelected(character, created, characters):
                self.character, self.characters = character.name, [each.name for each in characters]
                if created:
                    logger.info("%s has created %s", self.id, characters[-1].name)
                logger.info(
                    "%s plays %s of the account %s", self.id, character.name, client.account
                )
            case EnteredWorld():
                self.logins += 1
                self._routine = trio.CancelScope()
                helpers.start_soon(self._prepare, client, self._routine)
            case Disconnected():
                self._routine.cancel()
                if self._prepared.is_set():
                    self._prepared = trio.Event()
            case Chat() | Notice() if self.on_chat:
                self.on_chat(self, event)
            case Chat() | Notice():
                for line in chat_box.show(event):
                    logger.debug("%s: %s", self.id, line)

    async def _prepare(self, client: Client, scope: trio.CancelScope) -> None:
        with scope, contextlib.suppress(Error):  # the watcher hears why the login ended
            await client.ready()
            if self._playing.deadline == math.inf:
                self._playing.relative_deadline = self._options.duration
            await run_after_login(client, self.config, self._status)
            self._prepared.set()
            self._started.set()

    async def _beat(self, client: Client) -> None:
        """It waits on the runtime's clock, so a runtime that hangs stops the beat."""
        with contextlib.suppress(Error):
            while True:
                await client.sleep(HEARTBEAT_INTERVAL)
                self._status.write("heartbeat")

    def _fail(self, error: BaseException, culprit: str, bot: Bot | None = None) -> None:
        logger.debug("%s: %s failed", self.id, culprit, exc_info=error)
        error = first_of(error)
        if isinstance(error, Error) and self._client is None:
            self.error = error
        elif self.error is None:
            where = whereabouts(bot, traceback.walk_tb(error.__traceback__)) if bot else ""
            self.error = RuntimeFailure(f"{culprit} raised {type(error).__name__}: {error}{where}")
