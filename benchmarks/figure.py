"""One measured value, and the target that it is held to."""

import math

import attrs


@attrs.frozen
class Figure:
    """A `value` of None could not be measured, and misses any target."""

    what: str
    value: float | None
    unit: str = ""
    at_least: float = attrs.field(default=-math.inf, kw_only=True)
    at_most: float = attrs.field(default=math.inf, kw_only=True)

    @property
    def target(self) -> str:
        if self.at_least > -math.inf:
            return f"at least {self._show(self.at_least)}"
        return f"at most {self._show(self.at_most)}" if self.at_most < math.inf else ""

    @property
    def is_missed(self) -> bool:
        is_within = self.value is not None and self.at_least <= self.value <= self.at_most
        return bool(self.target) and not is_within

    @property
    def shown(self) -> str:
        return "not measured" if self.value is None else self._show(self.value)

    def _show(self, number: float) -> str:
        return (f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}") + self.unit
