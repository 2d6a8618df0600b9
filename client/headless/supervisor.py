"""One session, from its first login to its exit code. Whatever goes wrong stays within it."""

import contextlib
import logging
import math
from collections import deque
from collections.abc import Callable

import trio

import portalspace as p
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
from portalspace.api.client import Client
from portalspace.api.connecting import open_client
from portalspace.api.runtime import Runtime
from portalspace.api.streams import EventStream
from portalspace.headless import chat_box
from portalspace.headless.after_login import run_after_login
from portalspace.headless.bot_files import LoadedBot
from portalspace.headless.bot_keeper import BotKeeper
from portalspace.headless.config import SessionConfig
from portalspace.headless.logs import for_session
from portalspace.headless.options import RunOptions
from portalspace.headless.policies import IDLE
from portalspace.headless.status import StatusFile
from portalspace.hosting.options import Plan

logger = logging.getLogger("portalspace.headless")

HEARTBEAT_INTERVAL = 10.0

_EVENTS_KEPT = 10
_WATCHED = (
    *(Connected, CharacterSelected, EnteredWorld, Disconnected, Chat, Notice),
    # These are only kept, as the last events. The world's constant changes would crowd them out.
    *(p.Arrived, p.Died, p.Killed, p.DamageTaken, p.ItemReceived, p.ItemLost, p.Question),
    *(p.ContainerOpened, p.VendorOpened, p.Retrying),
)


class Supervisor:
    """A `bot` takes the place of the session's policy."""

    def __init__(
        self, config: SessionConfig, plan: Plan, options: RunOptions, bot: LoadedBot | None = None
    ) -> None:
        self.id = config.id
        self.on_chat: Callable[[Supervisor, Chat | Notice], None] | None = None
        self.characters: list[str] | None = None
        self.character: str | None = None
        self.logins = 0
        self.last_events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self.error: Error | None = None
        self.config, self._plan, self._options = config, plan, options
        self.keeper = BotKeeper(bot or config.policy or IDLE, options)
        self._status = StatusFile(config.status_file, config.id)
        self.client: Client | None = None
        self._playing, self._routine = trio.CancelScope(), trio.CancelScope()
        self._connected, self._prepared, self._started = trio.Event(), trio.Event(), trio.Event()

    @property
    def exit_code(self) -> int:
        return self.error.exit_code if self.error else 0

    @property
    def state(self) -> str:
        if self.error:
            return f"ended: {self.error}"
        return self.client.snapshot.session.phase if self.client else "not started"

    @property
    def digest(self) -> str | None:
        return self.client.digest if self.client else None

    @property
    def is_in_turn(self) -> bool:
        """Whether one of this session's actors is handling a message at this moment."""
        return self.client is not None and self.client._assembly.is_in_turn

    async def started(self) -> Client:
        """Waits for the first login and its routine. Raises NotInWorld if that never came."""
        await self._started.wait()
        if self.client is None or not self.client.in_world:
            raise NotInWorld("the character is not in the world")
        return self.client

    def stop(self, error: Error | None = None) -> None:
        """Has `run` log off and return."""
        self.error = self.error or error
        self._playing.cancel()

    async def run(self, runtime: Runtime) -> None:
        """Never raises. A failure is left in `error`."""
        with for_session(self.id):
            self._status.write("started")
            for name in self.config.plugins:
                self._status.write("pluginFailed", plugin=name, error="plugins are not supported")
            try:
                await self._attend(runtime)
            except Exception as error:
                self._fail(first_of(error))
            self._started.set()
            self.error = self.error or self.keeper.error or self._status.error
            self._status.note_exit(self.error, probe=self.config.policy is None)
            self.error = self.error or self._status.error
            if self.error:
                logger.error("%s", self.error)
            elif self.logins:
                logger.info("logged off")

    async def _attend(self, runtime: Runtime) -> None:
        async with (
            trio.open_nursery() as helpers,
            open_client(self.config.server, self._plan, runtime) as client,
        ):
            self.client = client
            # From the very first event, since the runtime's thread is already at work.
            events = client._events_so_far(_WATCHED)
            helpers.start_soon(self._watch, client, events, helpers)
            if self._options.heartbeat:
                helpers.start_soon(self._beat, client)
            with self._playing:
                await self._log_in(client)
                if self._connected.is_set() and self.config.policy is not None:
                    await self.keeper.run(client, lambda: self._prepared.wait())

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

    async def _watch(
        self, client: Client, events: EventStream[Event], helpers: trio.Nursery
    ) -> None:
        """Reads until the client has closed or given up, which ends all the rest."""
        while not helpers.cancel_scope.cancel_called:
            try:
                self._note(await anext(events), client, helpers)
            except FellBehind as error:
                logger.warning("%s", error)
            except (StopAsyncIteration, Error) as end:
                self.error = end if isinstance(end, Error) else self.error
                helpers.cancel_scope.cancel()

    def _note(self, event: Event, client: Client, helpers: trio.Nursery) -> None:
        self._status.note(event)
        self.last_events.append(event)
        match event:
            case Connected():
                self.characters = [each.name for each in event.characters]
                self._connected.set()
                if self.config.policy is None:
                    names = ", ".join(self.characters)
                    logger.info("the characters are: %s", names or "none")
            case CharacterSelected(character, created, characters):
                self.character, self.characters = character.name, [each.name for each in characters]
                if created:
                    logger.info("created %s", characters[-1].name)
                logger.info("playing %s of the account %s", character.name, client.account)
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
                    logger.debug("%s", line)

    async def _prepare(self, client: Client, scope: trio.CancelScope) -> None:
        with scope, contextlib.suppress(Error):  # the watcher hears why the login ended
            await client.ready()
            if self._playing.deadline == math.inf:
                self._playing.relative_deadline = self._options.duration
            await run_after_login(client, self.config, self._status, self._plan.password)
            self._prepared.set()
            self._started.set()

    async def _beat(self, client: Client) -> None:
        """Waits on the runtime's clock, so that the heartbeat stops if the runtime hangs."""
        with contextlib.suppress(Error):
            while True:
                await client.sleep(HEARTBEAT_INTERVAL)
                self._status.write("heartbeat")

    def _fail(self, error: BaseException) -> None:
        logger.debug("the host failed", exc_info=error)
        if not isinstance(error, Error):
            error = RuntimeFailure(f"the host raised {type(error).__name__}: {error}")
        self.error = self.error or error
