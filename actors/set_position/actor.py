"""The SetPosition actor. Its handlers read in the order in which an operation meets them."""

from collections.abc import Mapping

from portalspace.actors.crew import Crew, Member
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.geometry import ModelData
from portalspace.actors.retries import Retries
from portalspace.actors.set_position.loaded import Loaded
from portalspace.actors.set_position.operation import Operation, Stage
from portalspace.runtime import Rejected, Versioned, handles
from portalspace.runtime.workers import Work, WorkDone, WorkFailed
from portalspace.world.geometry import GeometryUnavailable
from portalspace.world.shapes import HUMAN

GEOMETRY_DEADLINE = 25.0
GEOMETRY_RETRIES = Retries(longest=5.0)

_HUMAN_MODEL = ModelData(HUMAN)


class SetPosition(Member):
    """At most one operation for each entity. Its token is the version that its steps carry.

    Without `has_geometry` there is nothing to read, and the worker is never asked.
    """

    def __init__(self, crew: Crew, has_geometry: bool = False) -> None:
        super().__init__(crew)
        self.operations: dict[int, Operation] = {}
        self._has_geometry, self.loaded = has_geometry, Loaded(self)

    def versions(self, message: Versioned) -> Mapping[str, int]:
        if not isinstance(message, p.StageMessage):
            return super().versions(message)
        operation = self.operations.get(message.guid)
        token = operation.request.token if operation else 0
        return {"generation": self.generation, "operation": token}

    def reset(self) -> None:
        """Ends every operation. No discards are sent, since the other actors are reset too."""
        for operation in list(self.operations.values()):
            self._end(operation, p.Ending.CANCELLED, "the generation ended")
        self.loaded.stop_waiting()

    @handles(p.Place)
    def _on_place(self, request: p.Place) -> None:
        self._cancel(request.guid, "a newer placement superseded it")
        authority = request.authority.plus(operation=request.token)
        operation = Operation(request, authority, self.now + GEOMETRY_DEADLINE)
        self.operations[request.guid] = operation
        self._open(operation)

    def _open(self, operation: Operation) -> None:
        work = operation.model_work
        data = self.loaded.models.get(work) if self._has_geometry else _HUMAN_MODEL
        if data is None:
            self._await(operation, work)
            return
        operation.prepare_mover(data)
        authority, request = operation.authority, operation.request
        if request.publish:
            operation.stage = Stage.PREPARE
            prepare = p.Prepare(authority, request.guid, operation.mover, request.goal.position)
            self.send(self.crew.publication, prepare)
        else:
            operation.stage = Stage.GROUND
            self.send(self.address, p.GroundPhase(authority, request.guid))

    @handles(p.Prepared)
    def _on_prepared(self, step: p.Prepared) -> None:
        self._reach(Stage.COMMIT, step)
        self.send(self.crew.publication, p.Seal(step.authority, step.guid))

    @handles(p.Sealed)
    def _on_sealed(self, step: p.Sealed) -> None:
        body = self.operations[step.guid].request.body
        self.send(self.crew.directory, p.CommitBody(step.authority, step.guid, body))

    @handles(p.BodyCommitted)
    def _on_body_committed(self, step: p.BodyCommitted) -> None:
        self._reach(Stage.EVALUATE, step)
        self.send(self.crew.publication, p.Evaluate(step.authority, step.guid))

    @handles(p.Evaluated)
    def _on_evaluated(self, step: p.Evaluated) -> None:
        self._reach(Stage.GROUND, step).controller = step.controller
        self.send(self.address, p.GroundPhase(step.authority, step.guid))

    @handles(p.GroundPhase)
    def _on_ground_phase(self, step: p.GroundPhase) -> None:
        self._find_ground(self.operations[step.guid])

    def _find_ground(self, operation: Operation) -> None:
        request, loaded = operation.request, self.loaded
        cell = request.goal.position.normalised().cell
        # The player will walk on in its neighbourhood, and so needs to be in the middle of it.
        centred = request.is_player or operation.deferrals > 0
        neighbourhood = loaded.neighbourhood(cell, centred=centred)
        if neighbourhood is None and self._has_geometry:
            self._await(operation, loaded.work_for(cell, centred=centred))
            return
        try:
            operation.find_ground(neighbourhood)
        except GeometryUnavailable as error:
            if neighbourhood and neighbourhood.centre == cell >> 16:
                loaded.forget(neighbourhood)
            self._defer(operation, str(error))
            return
        operation.stage = Stage.COLLISIONS
        dispatch = p.DispatchCollisions(operation.authority, request.guid, operation.found.touched)
        self.send(self.crew.directory, dispatch)

    @handles(WorkDone, WorkFailed)
    def _on_read(self, answer: WorkDone | WorkFailed) -> None:
        """An answer serves whichever operations await it now, whoever first asked for it."""
        result = answer.result if isinstance(answer, WorkDone) else None
        for guid in self.loaded.take(answer.work, result):
            operation = self.operations.get(guid)
            if operation is None or operation.awaits != answer.work:
                continue
            operation.awaits = None
            if isinstance(answer, WorkFailed):
                self._defer(operation, answer.reason)
            else:
                self._go_on(operation)

    @handles(p.CollisionsDispatched)
    def _on_collisions_dispatched(self, step: p.CollisionsDispatched) -> None:
        self._reach(Stage.RESPONSE, step)
        self.send(self.address, p.Respond(step.authority, step.guid))

    @handles(p.Respond)
    def _on_respond(self, step: p.Respond) -> None:
        operation = self._reach(Stage.FINAL_COMMIT, step)
        landing = operation.landing()
        if landing is None:
            self._abort(operation, p.Ending.REJECTED, operation.failure)
            return
        controller, operation.controller = operation.controller, None
        around = operation.neighbourhood if operation.request.is_player else None
        commit = p.FinalCommit(
            step.authority, step.guid, operation.mover, landing, controller, around
        )
        self.send(self.crew.directory, commit)

    @handles(p.Committed)
    def _on_committed(self, step: p.Committed) -> None:
        operation = self.operations[step.guid]
        if operation.request.publish:
            self.send(self.crew.publication, p.Activate(step.authority, step.guid))
        self._end(operation, p.Ending.COMMITTED)

    @handles(p.Resume)
    def _on_resume(self, step: p.Resume) -> None:
        self._go_on(self.operations[step.guid])

    @handles(p.Withdraw)
    def _on_withdraw(self, message: p.Withdraw) -> None:
        self._cancel(message.guid, "the entity left the world")
        if message.controller is not None:
            self.send(self.crew.publication, p.Retire(self.authority, message.controller))

    def on_rejected(self, rejection: Rejected) -> None:
        step = rejection.message
        if isinstance(step, p.StageMessage) and not step.authority.stale_against(
            self.versions(step)
        ):
            self._abort(self.operations[step.guid], p.Ending.REJECTED, str(rejection.reason))

    def _reach(self, stage: Stage, step: p.StageMessage) -> Operation:
        operation = self.operations[step.guid]
        operation.stage, operation.authority = stage, step.authority
        return operation

    def _await(self, operation: Operation, work: Work) -> None:
        operation.awaits = work
        self.loaded.ask(work, operation.request.guid)

    def _go_on(self, operation: Operation) -> None:
        if operation.stage is Stage.OPEN:
            self._open(operation)
        else:
            self._find_ground(operation)

    def _defer(self, operation: Operation, reason: str) -> None:
        if self.now >= operation.deadline:
            self._abort(operation, p.Ending.EXPIRED, reason)
            return
        delay = GEOMETRY_RETRIES.delay(operation.deferrals + 1)
        operation.deferrals += 1
        resume = p.Resume(operation.authority, operation.request.guid)
        operation.retry = self.at(min(self.now + delay, operation.deadline), resume)

    def _cancel(self, guid: int, reason: str) -> None:
        if operation := self.operations.get(guid):
            self._abort(operation, p.Ending.CANCELLED, reason)

    def _abort(self, operation: Operation, ending: p.Ending, reason: str) -> None:
        """Undoes whatever may have been installed. Each discard names the body that it is for."""
        request = operation.request
        if operation.has_candidate:
            self.send(self.crew.publication, p.Discard(self.authority, request.body))
            self.send(
                self.crew.directory, p.DiscardBody(self.authority, request.guid, request.body)
            )
        self._end(operation, ending, reason)

    def _end(self, operation: Operation, ending: p.Ending, reason: str = "") -> None:
        request = operation.request
        del self.operations[request.guid]
        if not self.operations:
            self.operations.clear()  # It gives back the room that a burst of placements took.
        if operation.retry is not None:
            operation.retry.cancel()
        ended = p.Ended(self.authority, request.guid, request.token, ending, reason)
        self.send(self.crew.directory, ended)
