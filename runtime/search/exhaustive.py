"""Every ordering that can differ: source-set partial-order reduction (DPOR) with sleep sets.

Two steps commute unless their footprints meet. The search runs a schedule, finds the pairs of steps
that do not commute and could have come the other way round, and returns later to try that.
"""

from collections.abc import Sequence

import attrs

from portalspace.runtime.search.faults import LinkFault
from portalspace.runtime.search.moves import (
    DELAY_KINDS,
    FAULT_KINDS,
    WAIT,
    Footprint,
    Move,
    Pause,
    oldest,
)
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.violations import ScenarioError
from portalspace.runtime.simulated import Key, Seat

STARVATION = 1_000
"""A move that has been ready for this many steps is taken to be starved by a polling loop."""


@attrs.define
class _Node:
    """A state on the current path, and the step now taken from it."""

    enabled: list[Key]
    asleep: dict[Key, Footprint]
    """Moves whose every continuation has been covered already."""
    to_try: dict[Key, None]
    taken: Key
    footprint: Footprint = None
    past: int = 0
    """As bits, the earlier steps that this one must follow."""


class Exhaustive:
    """Play a run with it, call `backtrack`, and repeat until that returns False."""

    def __init__(self) -> None:
        self.endless = False
        """Whether the last run was finished in a fair order, since it might never have ended."""
        self._path: list[_Node] = []
        self._rewind(known=0)

    def backtrack(self) -> bool:
        while self._path:
            node = self._path[-1]
            node.asleep[node.taken] = node.footprint
            untried = next((key for key in node.to_try if key not in node.asleep), None)
            if untried is not None:
                node.taken, node.footprint = untried, None
                self._rewind(known=len(self._path) - 1)
                return True
            self._path.pop()
        return False

    def choose(self, run: Run, ready: Sequence[Move], faults: Sequence[Move]) -> Move | None:
        depth = len(run.entries)
        self.endless = self.endless or self._is_starving(depth, ready)
        if self.endless:
            return oldest(ready)
        moves = [*ready, *faults]
        enabled = [move.key for move in moves]
        if depth:
            self._account_for(depth - 1, run, enabled)
        else:
            run.system.watch()
        if depth == len(self._path) and not self._extend(moves):
            return None
        node = self._path[depth]
        if node.enabled != enabled:
            raise ScenarioError(f"the same choices led to different moves at step {depth + 1}")
        move = moves[enabled.index(node.taken)]
        self._cause = self._step_of_turn.get(move.cause, -1)
        return move

    def _is_starving(self, depth: int, ready: Sequence[Move]) -> bool:
        if not depth or depth % STARVATION:
            return False
        recent = self._path[depth - STARVATION : depth]
        return any(all(m.key in n.enabled and m.key != n.taken for n in recent) for m in ready)

    def _rewind(self, known: int) -> None:
        self._known = known
        """The steps before this one repeat the last run, whose races have been found."""
        self._last_use: dict[str, int] = {}
        self._barrier = self._cause = -1
        self._step_of_turn: dict[int, int] = {}

    def _extend(self, moves: list[Move]) -> bool:
        enabled = [move.key for move in moves]
        asleep: dict[Key, Footprint] = {}
        if self._path:
            parent = self._path[-1]
            asleep = {k: fp for k, fp in parent.asleep.items() if _commute(fp, parent.footprint)}
        awake = [key for key in enabled if key not in asleep]
        if awake:
            # A fault need never land, so no race leads to it: each is tried where nothing else is.
            only_faults_remain = awake[0][0] in (*FAULT_KINDS, *Pause.KINDS)
            to_try = dict.fromkeys(awake if only_faults_remain else awake[:1])
            # These mean something else after any step, so no later race can stand in for them.
            passing = (m.key for m in moves if m.kind in DELAY_KINDS or isinstance(m, LinkFault))
            to_try.update(dict.fromkeys(passing))
            self._path.append(_Node(enabled, asleep, to_try, awake[0]))
        return bool(awake)

    def _account_for(self, step: int, run: Run, enabled_now: list[Key]) -> None:
        node = self._path[step]
        paused = node.taken[0] in Pause.KINDS
        if step >= self._known:
            node.footprint = run.system.footprint()
            rivals = self._order(node)
            # A wait that could have come sooner would have been offered as a delay.
            could_move = not paused or (node.taken == WAIT.key and run.system.delays_left > 0)
            for rival in rivals if could_move else ():
                self._reverse(rival, step)
            # A cancelled timer takes no later step to race with, and a step that uses everything
            # races with whatever else could have been taken.
            unspent = () if node.footprint is None and not paused else enabled_now
            node.to_try.update((key, None) for key in node.enabled if key not in unspent)
        if not paused:
            self._step_of_turn[run.system.turns] = step
        if node.footprint is None:
            self._barrier, self._last_use = step, {}
        else:
            self._last_use.update(dict.fromkeys(node.footprint, step))

    def _order(self, node: _Node) -> list[int]:
        """Works out the step's past, and returns the steps that it follows by chance alone."""
        if node.footprint is None:
            conflicts = {self._barrier, *self._last_use.values()}
        else:
            conflicts = {self._last_use.get(name, self._barrier) for name in node.footprint}
        direct = sorted((conflicts | {self._cause}) - {-1})
        indirect = 0
        for step in direct:
            indirect |= self._path[step].past
        node.past = indirect | sum(1 << step for step in direct)
        return [step for step in direct if step != self._cause and not indirect >> step & 1]

    def _reverse(self, earlier: int, later: int) -> None:
        """Makes sure that some move tried before `earlier` leads to `later` coming first."""
        node, racer = self._path[earlier], self._path[later]
        kind, _, actor = racer.taken
        if node.taken == racer.taken or node.taken[0] in Pause.KINDS:
            return
        set_the_timer = kind == Seat.kind and self._last_use.get(actor) == earlier
        if set_the_timer and racer.taken not in node.enabled:
            return
        openers = [
            each.taken for each in self._path[earlier + 1 : later] if not each.past >> earlier
        ]
        if not racer.past >> (earlier + 1):
            openers.append(racer.taken)
        openers = [key for key in openers if key in node.enabled]
        if openers and not any(key in node.to_try or key in node.asleep for key in openers):
            node.to_try[openers[-1]] = None


def _commute(first: Footprint, second: Footprint) -> bool:
    return first is not None and second is not None and first.isdisjoint(second)
