"""Works out which steps of a scenario can affect each other, so that nobody has to promise it.

Each actor can get at some state. What two of them can get at is shared, and a step that changes it
is ordered against every other. What `check` can get at is visible, and the steps that change it
are ordered against each other. Where the state cannot be followed, every step conflicts.
"""

from collections import defaultdict

from portalspace.runtime.address import Address
from portalspace.runtime.search.faults import Fault
from portalspace.runtime.search.moves import Footprint, Move
from portalspace.runtime.search.reach import UNFOLLOWABLE, PlaceKey, Reach, Watch, members
from portalspace.runtime.search.scenario import Scenario

_RUNTIME_STATE = UNFOLLOWABLE.union(
    ("depth", "posted", "told", "delivered", "dropped", "rejections", "failure", "stopped"),
    ("actor_at", "actor_class", "actor_ref", "addresses", "choices", "next_due", "turns"),
    ("advance", "deliver", "intervene", "letters", "run_until_idle", "timers"),
)
"""Through these names, code sees other actors by way of an address or the dispatcher."""

_VISIBLE = frozenset({"what the check reads"})


class Sharing:
    def __init__(self, scenario: Scenario) -> None:
        self.footprint: Footprint = frozenset()
        """What the last step used, beyond its own actor."""
        self._scenario, self._dispatcher = scenario, scenario.dispatcher
        self._shared, self._visible = Watch(), Watch()
        self._turn = -1
        self._parts: object = None
        self._survey()

    def after_step(self, move: Move) -> None:
        if self._is_blind():
            self.footprint = None
            return
        dispatcher = self._dispatcher
        changed_shared, changed_visible = self._shared.changed(), self._visible.changed()
        self.footprint = None if changed_shared else _VISIBLE if changed_visible else frozenset()
        for channel, letter in dispatcher.letters():
            if letter.turn > self._turn and channel.sender != channel.receiver:
                self._shared.add(letter.message)
        self._turn = dispatcher.turns
        may_rewire = dispatcher.bystanders or (isinstance(move, Fault) and move.on is None)
        if may_rewire or self._parts != self._list_parts():
            self.footprint = None
            self._survey()

    def after_check(self) -> None:
        """A check that writes can affect anyone."""
        if self._is_blind() or self._visible.changed():
            self.footprint = None

    def _is_blind(self) -> bool:
        shared, visible = self._shared.reach, self._visible.reach
        if shared.opaque or visible.opaque or "now" in visible.names:
            return True
        return not _RUNTIME_STATE.isdisjoint(shared.names | visible.names)

    def _list_parts(self) -> object:
        return self._dispatcher.observers, list(self._scenario.faults)

    def _survey(self) -> None:
        """Finds what is shared now. What was shared earlier stays so."""
        scenario, shared = self._scenario, self._shared
        self._turn, self._parts = self._dispatcher.turns, self._list_parts()
        roots = self._roots_by_actor()
        everyone: list[object] = [scenario.expects]
        for observer in self._dispatcher.observers:
            everyone += observer.before, observer.after
        # Code that one actor holds may be sent to another, and run on what that one holds.
        names = Reach().add(*everyone, *(root for own in roots.values() for root in own)).names
        shared.reach.learn(names)
        places: set[PlaceKey] = set()
        opaque: set[int] = set()
        for reach in [Reach(names).add(*own) for own in roots.values()]:
            shared.reach.places |= {key: reach.places[key] for key in places & reach.places.keys()}
            shared.reach.opaque |= {key: reach.opaque[key] for key in opaque & reach.opaque.keys()}
            places |= reach.places.keys()
            opaque |= reach.opaque.keys()
        shared.add(*everyone)
        if getattr(scenario.check, "__func__", None) is not Scenario.check:
            self._visible.add(scenario.check)

    def _roots_by_actor(self) -> dict[Address, list[object]]:
        """Each actor, its code, its mail and timers, and the faults that run in its turn."""
        dispatcher, roots = self._dispatcher, defaultdict[Address, list[object]](list)
        for address in dispatcher.addresses:
            actor = dispatcher.actor_at(address)
            roots[address] += actor, *(m for cls in type(actor).__mro__[:-1] for _, m in _own(cls))
        for channel, letter in dispatcher.letters():
            roots[channel.seat.address].append(letter.message)
        for _, timer in dispatcher.timers():
            roots[timer.owner].append(timer)
        for fault in self._scenario.faults.values():
            if fault.on is not None and not fault.landed:
                roots[fault.on].append(fault.action)
        return roots


def _own(cls: type) -> list[tuple[str, object]]:
    is_library = cls.__module__.startswith(("portalspace.runtime.", "pykka.", "abc", "typing"))
    return [] if is_library else members(cls)
