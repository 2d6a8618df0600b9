"""Finds the fewest deviations with which a simulated test still fails in the same way."""

import traceback
from collections.abc import Callable, Iterator, Sequence

import attrs

from portalspace.testing.deviations import Deviation, LinkFault
from portalspace.testing.report import History

RUN_LIMIT = 100
DELIVERY_BUDGET = 400_000
"""Shrinking settles for its best after either. Neither is a time, so the result is repeatable."""

_LIBRARIES = ("portalspace.", "trio.", "_pytest.", "contextlib")


@attrs.frozen
class Attempt:
    error: BaseException | None
    history: History
    deviations: Sequence[Deviation] = ()


def fails_alike(first: BaseException | None, second: BaseException | None) -> bool:
    """The same kind of error came from the same line of the test's own code."""
    return first is not None and second is not None and _marks(first) == _marks(second)


def shrink(failed: Attempt, attempt: Callable[[Sequence[Deviation]], Attempt]) -> Attempt:
    best, runs, deliveries = failed, 0, 0

    def candidates() -> Iterator[list[Deviation]]:
        """Each is made from the best so far. Most failures need no overtaking, and many nothing."""
        yield []
        yield [each for each in best.deviations if isinstance(each, LinkFault)]
        yield [each for each in best.deviations if not isinstance(each, LinkFault)]
        span = len(best.deviations) // 2
        while span:
            count = end = len(best.deviations)
            while end > 0:
                start = max(0, end - span)
                yield [*best.deviations[:start], *best.deviations[end:]]
                end = min(start, len(best.deviations))
            again = span == 1 and 1 < len(best.deviations) < count
            span = 1 if again else min(span // 2, (len(best.deviations) + 1) // 2)

    tried: set[tuple[Deviation, ...]] = set()
    for script in map(tuple, candidates()):
        if runs >= RUN_LIMIT or deliveries >= DELIVERY_BUDGET:
            break
        if len(script) < len(best.deviations) and script not in tried:
            tried.add(script)
            result = attempt(script)
            runs, deliveries = runs + 1, deliveries + result.history.count
            if fails_alike(result.error, failed.error):
                best = result
    return best


def _marks(error: BaseException) -> set[object]:
    if isinstance(error, BaseExceptionGroup):
        return {mark for each in error.exceptions for mark in _marks(each)}
    own = [
        (frame.f_code, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(_LIBRARIES)
    ]
    return {(type(error), *own[-1:])}
