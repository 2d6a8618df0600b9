"""The Session actor: takes commands, and drives the stages of its `Lifetime`."""

import logging
from collections.abc import Mapping

from portalspace.actors.crew import Crew
from portalspace.actors.errors import Error, RuntimeFailure
from portalspace.actors.events.session import Disposed, TeardownStalled
from portalspace.actors.protocol import lifetime as commands
from portalspace.actors.protocol.link import DatagramReceived, SocketClosed, SocketFailed
from portalspace.actors.retries import Retries
from portalspace.actors.session.attempt import TransportDue
from portalspace.actors.session.lifetime import (
    LOBBY_STAGES,
    START_STAGES,
    STOP_STAGES,
    Lifetime,
    Stages,
)
from portalspace.actors.session.live import Overdue, TryAgain
from portalspace.actors.session.login import Login
from portalspace.actors.snapshot import Phase
from portalspace.classes import frozen
from portalspace.net.messages import UnencodableMessage
from portalspace.runtime import Actor, Address, Failed, Timer, Versioned, handles
from portalspace.runtime.timers import cancel

logger = logging.getLogger("portalspace.session")

TEARDOWN_RETRIES = Retries(limit=5)


@frozen
class RetryTeardown:
    pass


class Session(Actor):
    """It supervises the client's other actors. If a handler fails, only the generation ends."""

    def __init__(self, crew: Crew, link: Address | None = None, login: Login | None = None) -> None:
        super().__init__()
        self.life = Lifetime(self, crew, link, login)
        self._directory = crew.directory
        self._start_stages = LOBBY_STAGES if login and not login.enter_world else START_STAGES
        self.running = self.disposed = False
        self._teardown_failures = 0
        self._teardown_paused = False
        self._teardown_retry: Timer | None = None

    def versions(self, message: Versioned) -> Mapping[str, int]:
        return {"generation": self.life.generation}

    @handles(commands.Start, commands.Reconnect)
    def _on_start(self, command: commands.Start | commands.Reconnect) -> None:
        if self.disposed:
            self.reject(command, "the session is disposed")
        elif self.running and isinstance(command, commands.Start):
            self.reject(command, "the session is already started")
        else:
            self._accept(command)
            self._end(None)
            self.running = True
            self.life.starting = Stages(self.life, self._start_stages)
            self._advance_start()
            self._advance()

    @handles(commands.Stop, commands.Dispose)
    def _on_stop(self, command: commands.Stop | commands.Dispose) -> None:
        idle = not self.running and self.life.stopping is None
        if self.life.phase is Phase.DISPOSED:
            self.reject(command, "the session is disposed")
        elif idle and isinstance(command, commands.Stop):
            self.reject(command, "the session is already stopped")
        else:
            self._accept(command)
            self.disposed |= isinstance(command, commands.Dispose)
            self._end(None)
            self._advance()

    @handles(commands.PlanRetry)
    def _on_plan_retry(self, message: commands.PlanRetry) -> None:
        self.life.announce(message.event)

    @handles(commands.Choose)
    def _on_choose(self, message: commands.Choose) -> None:
        self.life.choose(message.character)

    @handles(commands.Eavesdrop)
    def _on_eavesdrop(self, message: commands.Eavesdrop) -> None:
        self.life.inbox.eavesdropping = message.on

    @handles(commands.Transmit)
    def _on_transmit(self, command: commands.Transmit) -> None:
        if not self.life.commands_active:
            self.reject(command, "commands are inert outside the world")
            return
        try:
            self.life.conversation.send(*command.messages)
        except UnencodableMessage as error:
            self.reject(command, str(error))

    @handles(DatagramReceived, SocketClosed, SocketFailed, TransportDue, TryAgain, Overdue)
    def _on_conversation(self, message: object) -> None:
        self.life.conversation.hear(message)
        # First, so that the command gate is open before anything can answer these messages.
        self._advance()
        self._route_inbox()
        if self.running and self.life.stopping is None and self.life.conversation.failure:
            self._end(self.life.conversation.failure)
            self._advance()

    @handles(commands.Captured)
    def _on_captured(self, message: commands.Captured) -> None:
        self.life.inbox.decode(message.payload)
        if message.is_last:
            self._route_inbox()

    @handles(commands.ResetDone)
    def _on_reset_done(self, message: commands.ResetDone) -> None:
        self._fence_answered(message.generation)

    @handles(Failed)
    def _on_failed(self, failure: Failed) -> None:
        if isinstance(failure.message, commands.Reset):
            self._fence_answered(failure.message.generation, failure.error)
            return
        doing = f"{failure.actor.name}, handling {type(failure.message).__name__},"
        error = _as_error(failure.error, doing)
        # During a teardown the failure belongs to the generation that is already ending.
        if self.life.stopping is None:
            self._end(error)
            self._advance()

    @handles(RetryTeardown)
    def _on_retry_teardown(self, message: RetryTeardown) -> None:
        self._teardown_paused = False
        self._advance()

    def _accept(self, command: object) -> None:
        """A new command resumes a stalled teardown, with a new allowance of retries."""
        self.reply(commands.Accepted(command))
        cancel(self._teardown_retry)
        self._teardown_failures, self._teardown_paused = 0, False

    def _route_inbox(self) -> None:
        life = self.life
        if life.inbox.messages:
            routed = tuple(filter(life.router.carries, life.inbox.messages))
            life.inbox.messages.clear()
            if routed:
                self.send(self._directory, commands.Inbound(life.authority, routed))
        if life.inbox.notices:
            for notice in life.inbox.notices if life.router.accepting else ():
                life.announce(notice)
            life.inbox.notices.clear()

    def _fence_answered(self, generation: int, failure: Exception | None = None) -> None:
        if self.life.fence is not None:
            self.life.fence.answered(generation, failure)
        self._advance()

    def _end(self, cause: Error | None) -> None:
        """Ends any running generation. The stages of its stop go as far as they can at once."""
        life = self.life
        if not self.running:
            return
        self.running, life.starting = False, None
        if life.stopping is None:
            life.stopping, life.cause = Stages(life, STOP_STAGES), cause
            self._teardown_failures = 0
            self._advance_teardown()
        else:
            # The start that this calls off was still waiting for an earlier teardown.
            life.advance_generation()

    def _advance(self) -> None:
        life = self.life
        if life.stopping is not None:
            self._advance_teardown()
        if life.starting is not None:
            self._advance_start()
        if self.disposed and life.stopping is None and life.phase is not Phase.DISPOSED:
            life.announce(Disposed(), Phase.DISPOSED)

    def _advance_start(self) -> None:
        stages = self.life.starting
        assert stages is not None
        try:
            if stages.advance():
                self.life.starting = None
        except Exception as failure:
            self._end(_as_error(failure, f"start stage {stages.remaining[0]}"))

    def _advance_teardown(self) -> None:
        stages = self.life.stopping
        assert stages is not None
        try:
            if not self._teardown_paused and stages.advance():
                self.life.stopping = None
        except Exception as failure:
            self._pause_teardown(
                stages, _as_error(failure, f"teardown stage {stages.remaining[0]}")
            )

    def _pause_teardown(self, stages: Stages, error: Error) -> None:
        self._teardown_paused = True
        if TEARDOWN_RETRIES.allows(self._teardown_failures + 1):
            self._teardown_failures += 1
            delay = TEARDOWN_RETRIES.delay(self._teardown_failures)
            self._teardown_retry = self.after(delay, RetryTeardown())
        else:
            self.running, self.life.starting = False, None
            stalled = TeardownStalled(stages.remaining[0], stages.finished, error)
            self.life.announce(stalled, Phase.STOPPING)


def _as_error(failure: Exception, doing: str) -> Error:
    if isinstance(failure, Error):
        return failure
    error = RuntimeFailure(f"{doing} failed: {type(failure).__name__}: {failure}")
    error.__cause__ = failure
    logger.debug("%s", error, exc_info=failure)
    return error
