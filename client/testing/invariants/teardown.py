"""Teardown is a fence, and a retry takes up the exact suffix that was left."""

from portalspace.actors.crew import Member
from portalspace.actors.protocol.lifetime import Reset
from portalspace.actors.session.actor import Session
from portalspace.actors.session.lifetime import STOP_STAGES
from portalspace.actors.snapshot import Phase
from portalspace.net.messages import BootAccount, ServerMessage
from portalspace.runtime import Address, Failed
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.watcher import Watcher

SUFFIX = "teardown finishes each stage once, in order"
FAILURE_ENDS = "a handler that raises ends its generation"
BOOT_ENDS = "a boot ends its generation"
FENCE = "an actor is reset only after those before it in the fence"


class TeardownOrder(Watcher):
    def __init__(self, session: Session) -> None:
        self._finished = 0
        self._out_of_turn: str | None = None
        run = session.life.run

        def run_noted(stage: str) -> bool:
            due = STOP_STAGES[self._finished % len(STOP_STAGES)]
            if stage in STOP_STAGES and stage != due:
                self._out_of_turn = self._out_of_turn or f"{stage} ran when {due} was due"
            finished = run(stage)
            self._finished += finished and stage == due
            return finished

        vars(session.life)["run"] = run_noted

    def after(self, message: object) -> None:
        # Raised from within a stage, it would be taken for a failure of that stage.
        if self._out_of_turn:
            raise Violation(SUFFIX, self._out_of_turn)


class ResetOrder(Watcher):
    def __init__(self, previous: Member) -> None:
        self._previous = previous

    def before(self, sender: Address | None, message: object) -> None:
        if isinstance(message, Reset) and self._previous.generation < message.generation:
            raise Violation(FENCE, f"{self._previous.address.name} was passed over")


class Supervision(Watcher):
    """A handler that has raised may have left its actor half changed."""

    def __init__(self, session: Session) -> None:
        self._life = session.life
        self._spoilt: int | None = None

    def before(self, sender: Address | None, message: object) -> None:
        if isinstance(message, Failed) and self._life.phase is Phase.IN_WORLD:
            self._spoilt = None if self._life.stopping else self._life.generation

    def after(self, message: object) -> None:
        if self._life.generation == self._spoilt:
            raise Violation(FAILURE_ENDS, f"generation {self._spoilt} goes on")


class Boots(Watcher):
    """The link's timeout would end it too, but late and without the server's reason."""

    def __init__(self, session: Session) -> None:
        self._life = life = session.life
        self._booted: int | None = None
        decode = life.inbox.decode

        def decode_noted(payload: bytes) -> ServerMessage | None:
            message = decode(payload)
            is_playing = life.phase is Phase.IN_WORLD and not life.stopping
            if isinstance(message, BootAccount) and is_playing:
                self._booted = life.generation
            return message

        vars(life.inbox)["decode"] = decode_noted

    def after(self, message: object) -> None:
        if self._life.generation == self._booted:
            raise Violation(BOOT_ENDS, f"generation {self._booted} goes on")
