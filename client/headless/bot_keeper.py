"""Runs one session's bot or policy, and starts it again after a disconnection, fault or save."""

import logging
import traceback
from collections.abc import Awaitable, Callable

import trio

from portalspace.actors.errors import NotInWorld, RuntimeFailure, first_of
from portalspace.actors.retries import Retries
from portalspace.api.client import Client
from portalspace.headless.bot_files import LoadedBot
from portalspace.headless.bot_thread import BotThread, CutOff, whereabouts
from portalspace.headless.options import RunOptions
from portalspace.headless.policies import POLICIES
from portalspace.runtime.text import LONGEST_ERROR, shortened

logger = logging.getLogger("portalspace.headless")

RESTARTS = Retries(first=1.0, longest=60.0)
"""A bot that has run for the longest of these waits goes back to the first."""


class BotKeeper:
    """`error` is what ended the latest run, if that failed. A policy is not restarted for one."""

    def __init__(self, bot: LoadedBot | str, options: RunOptions) -> None:
        self.error: RuntimeFailure | None = None
        self.restarts = 0
        self.thread: BotThread | None = None
        self._policy_task: trio.lowlevel.Task | None = None
        self._bot, self._options = bot, options
        self._name = f"the policy {bot}" if isinstance(bot, str) else "the bot"
        self._until_reload = trio.CancelScope()
        self._may_restart = options.restart
        if isinstance(bot, LoadedBot):
            self._may_restart |= bot.always_restarts
            bot.on_reload = lambda: self._until_reload.cancel()

    @property
    def task(self) -> trio.lowlevel.Task | None:
        """The task of the bot or policy, while it runs."""
        return self.thread.task if self.thread else self._policy_task

    async def run(self, client: Client, prepared: Callable[[], Awaitable[object]]) -> None:
        """Returns when the bot has ended for good. It starts only once `prepared` has returned."""
        while True:
            with trio.CancelScope() as self._until_reload:
                await self._keep_running(client, prepared)
                return
            replaced = f", in place of one that failed: {self.error}" if self.error else ""
            logger.info("the bot has been reloaded%s", replaced)

    async def _keep_running(
        self, client: Client, prepared: Callable[[], Awaitable[object]]
    ) -> None:
        is_a_bot, failures = isinstance(self._bot, LoadedBot), 0
        while True:
            await prepared()
            began = trio.current_time()
            was_disconnected = await self._run_once(client)
            await trio.lowlevel.checkpoint_if_cancelled()
            if was_disconnected:
                self.error = None
                await trio.sleep(RESTARTS.first)
                logger.warning("%s was cut off, and restarts at the next login", self._name)
            elif self.error and is_a_bot and self._may_restart:
                failures = 1 if trio.current_time() - began > RESTARTS.longest else failures + 1
                delay = RESTARTS.delay(failures)
                logger.error("%s; it restarts in %g s", self.error, delay)
                await trio.sleep(delay)
                self.restarts += 1
            elif self.error and is_a_bot and self._options.reload:
                logger.error("%s; it restarts when its file is saved", self.error)
                await trio.sleep_forever()
            else:
                return

    async def _run_once(self, client: Client) -> bool:
        """Sets `error`, and says whether a lost connection was all that went wrong."""
        self.error, was_disconnected = None, False
        try:
            if isinstance(self._bot, str):
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(POLICIES[self._bot], client)
                    [self._policy_task] = nursery.child_tasks
            else:
                bot = self._bot
                client._bookmarks.offer_unread()
                self.thread = BotThread(bot.function, bot.file, client, self._options.grace)
                await self.thread.play()
        except* NotInWorld as errors:
            self.error, was_disconnected = self._failure(errors), True
        except* Exception as errors:
            self.error, was_disconnected = self._failure(errors), False
        finally:
            self.thread = self._policy_task = None
        return was_disconnected

    def _failure(self, errors: BaseException) -> RuntimeFailure:
        error = first_of(errors)
        logger.debug("%s failed", self._name, exc_info=error)
        if isinstance(error, CutOff):
            return RuntimeFailure(f"{self._name} {error}")
        cause = shortened(f"{type(error).__name__}: {error}", LONGEST_ERROR)
        if isinstance(self._bot, LoadedBot):
            cause += whereabouts(self._bot.file, traceback.walk_tb(error.__traceback__))
        return RuntimeFailure(f"{self._name} raised {cause}")
