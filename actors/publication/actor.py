"""The Publication actor."""

import enum
from collections.abc import Mapping

from portalspace.actors.crew import Crew, Member
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.bodies import Mover
from portalspace.actors.protocol.steering import SetAbilities
from portalspace.classes import define
from portalspace.runtime import Authority, Versioned, handles
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.formulas import Abilities


class ControllerPhase(enum.Enum):
    PREPARING = enum.auto()
    SEALED = enum.auto()
    DORMANT = enum.auto()
    PUBLISHED = enum.auto()
    RETIRED = enum.auto()


@define(eq=False)
class Occupant:
    """The controller that is in the slot. `candidate` is the controller until it is handed over."""

    authority: Authority
    mover: Mover
    candidate: Controller | None
    phase: ControllerPhase = ControllerPhase.PREPARING


class Publication(Member):
    """The slot holds one controller, from its first preparation to its retirement."""

    def __init__(self, crew: Crew) -> None:
        super().__init__(crew)
        self.slot: Occupant | None = None
        self.controller_epoch = 0
        self._abilities: Abilities | None = None

    def versions(self, message: Versioned) -> Mapping[str, int]:
        return {**super().versions(message), "controller_epoch": self.controller_epoch}

    def reset(self) -> None:
        self._abilities = None
        self._retire()

    @handles(p.Prepare)
    def _on_prepare(self, step: p.Prepare) -> None:
        if refusal := self.refusal_to_prepare():
            self.reject(step, refusal)
            return
        # The body is in no space, so its clock is a scratch one that nothing advances.
        candidate = Controller(step.mover.build(step.position), self._abilities)
        authority = step.authority.plus(controller_epoch=self.controller_epoch)
        self.slot = Occupant(authority, step.mover, candidate)
        self.reply(p.Prepared(authority, step.guid))

    def refusal_to_prepare(self) -> str | None:
        return (
            None if self.slot is None else f"another controller is {self.slot.phase.name.lower()}"
        )

    @handles(p.Seal)
    def _on_seal(self, step: p.Seal) -> None:
        self._reach(ControllerPhase.SEALED)
        self.reply(p.Sealed(step.authority, step.guid))

    @handles(p.Evaluate)
    def _on_evaluate(self, step: p.Evaluate) -> None:
        occupant = self._reach(ControllerPhase.DORMANT)
        controller, occupant.candidate = occupant.candidate, None
        assert controller is not None
        self.reply(p.Evaluated(step.authority, step.guid, controller))

    @handles(p.Activate)
    def _on_activate(self, step: p.Activate) -> None:
        self._reach(ControllerPhase.PUBLISHED)
        self.controller_epoch += 1

    @handles(p.Discard, p.Retire)
    def _on_discard_or_retire(self, message: p.Discard | p.Retire) -> None:
        if self.slot is not None and self.slot.mover.body == message.body:
            self._retire()

    @handles(SetAbilities)
    def _on_set_abilities(self, message: SetAbilities) -> None:
        self._abilities = message.abilities
        if self.slot is not None and self.slot.candidate is not None:
            self.slot.candidate.set_abilities(message.abilities)

    def _reach(self, phase: ControllerPhase) -> Occupant:
        # The version check has shown that the slot is unchanged, and the steps come in order.
        assert self.slot is not None
        assert self.slot.phase.value == phase.value - 1
        self.slot.phase = phase
        return self.slot

    def _retire(self) -> None:
        if self.slot is not None:
            self.slot.phase, self.slot.candidate = ControllerPhase.RETIRED, None
            self.slot = None
            self.controller_epoch += 1
