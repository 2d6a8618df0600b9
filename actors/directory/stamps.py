"""An entity's nine sequence stamps. An update applies only if its stamp is the newest so far."""

import enum

from portalspace.classes import define
from portalspace.net import messages as m
from portalspace.world.stamps import is_newer


class Verdict(enum.Enum):
    STALE = enum.auto()
    ORDINARY = enum.auto()
    TELEPORT = enum.auto()
    FORCED = enum.auto()


@define
class Stamps:
    position: int
    movement: int
    state: int
    vector: int
    teleport: int
    server_control: int
    force_position: int
    appearance: int
    instance: int

    @classmethod
    def of(cls, physics: m.PhysicsDesc) -> "Stamps":
        return cls(
            physics.position_seq,
            physics.movement_seq,
            physics.state_seq,
            physics.vector_seq,
            physics.teleport_seq,
            physics.server_control_seq,
            physics.force_position_seq,
            physics.visual_desc_seq,
            physics.instance_seq,
        )

    def advance(self, stamp: str, incoming: int) -> bool:
        newer = is_newer(incoming, getattr(self, stamp))
        if newer:
            setattr(self, stamp, incoming)
        return newer

    def admit_motion(self, message: m.UpdateMotion) -> bool:
        """The movement stamp advances even if the server-control stamp then fails."""
        if not self.advance("movement", message.movement_seq):
            return False
        self.advance("server_control", message.server_control_seq)
        return self.server_control == message.server_control_seq

    def judge_position(self, message: m.UpdatePosition, *, local: bool) -> Verdict:
        forced = local and self.advance("force_position", message.force_position_seq)
        if is_newer(self.teleport, message.teleport_seq):
            return Verdict.STALE
        if forced:
            # The teleport stamp is left for the position that will bring the teleport itself.
            self.position = message.position_seq
            return Verdict.FORCED
        if not self.advance("position", message.position_seq):
            return Verdict.STALE
        teleported = self.advance("teleport", message.teleport_seq)
        return Verdict.TELEPORT if teleported else Verdict.ORDINARY
