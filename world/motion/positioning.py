"""The three things that may overrule a body's own stride, in the order in which they do."""

import math
from typing import TYPE_CHECKING

from portalspace.world.motion.constraint import Constraint
from portalspace.world.motion.interpolation import Interpolation
from portalspace.world.motion.sticky import Sticky
from portalspace.world.motion.stride import Stride

if TYPE_CHECKING:
    from portalspace.world.motion.body import Body


class PositionManager:
    __slots__ = ("_body", "constraint", "interpolation", "sticky")

    def __init__(self, body: "Body") -> None:
        self._body = body
        self.interpolation = Interpolation(body)
        self.sticky = Sticky(body)
        self.constraint = Constraint()

    @property
    def is_busy(self) -> bool:
        return bool(self.interpolation.points) or self.sticky.target is not None

    @property
    def has_a_say(self) -> bool:
        """False for most steps of most bodies, which then skip all three."""
        return self.is_busy or self.constraint.limit < math.inf

    def adjust(self, stride: Stride, seconds: float) -> Stride:
        stride = self.interpolation.steer(stride, seconds, is_stuck=self.sticky.target is not None)
        stride = self.sticky.steer(stride, seconds)
        offset = self.constraint.restrain(stride.offset, in_contact=self._body.in_contact)
        return stride if offset is stride.offset else stride._replace(offset=offset)

    def after_step(self, stride: Stride, seconds: float) -> None:
        if self.constraint.limit < math.inf:
            # Only ground covered counts: a blocked body reports nothing, so no echo would free it.
            self.constraint.used += min(stride.offset.length, self._body.pace.length * seconds)
        self.interpolation.recover()
        self.sticky.expire()

    def clear(self) -> None:
        self.sticky.unstick()
        self.interpolation.clear()
        self.constraint.release()
