"""Counts runs, and digests them in a way that no process or hash seed changes."""

import hashlib
from collections.abc import Mapping, Sequence, Set
from operator import itemgetter

import attrs

from portalspace.runtime.search.faults import LinkFault
from portalspace.runtime.search.moves import Entry
from portalspace.runtime.search.run import Run
from portalspace.runtime.search.scenario_system import ScenarioSystem


@attrs.define
class Tally:
    schedules: int = 0
    orderings: set[int] = attrs.Factory(set)
    outcomes: set[int] = attrs.Factory(set)
    digest: int = 0
    """A sum, so that it does not matter how the runs were shared out."""
    bounds: set[str] = attrs.Factory(set)
    vacant: set[str] = attrs.Factory(set)
    """The addresses that had mail but no actor at the end of some run."""
    occupied: set[str] = attrs.Factory(set)
    unused: set[str] = attrs.Factory(set)
    """The faults on links that some run ended without."""
    landed: set[str] = attrs.Factory(set)

    def count(self, run: Run) -> None:
        self.schedules += 1
        self.bounds |= run.system.bounds
        if run.over:
            for name, is_vacant in run.system.vacancies().items():
                (self.vacant if is_vacant else self.occupied).add(name)
            if isinstance(run.system, ScenarioSystem):
                for name, fault in run.scenario.faults.items():
                    if isinstance(fault, LinkFault):
                        (self.landed if fault.landed else self.unused).add(name)
            ordering = stable_hash(_by_actor(run.entries))
            outcome = stable_hash(run.violation.invariant if run.violation else outcome_of(run))
            self.orderings.add(ordering)
            self.outcomes.add(outcome)
            self.digest += stable_hash((run.seed, ordering, outcome))

    def add(self, other: "Tally") -> None:
        self.schedules += other.schedules
        self.orderings |= other.orderings
        self.outcomes |= other.outcomes
        self.digest += other.digest
        self.bounds |= other.bounds
        self.vacant |= other.vacant
        self.occupied |= other.occupied
        self.unused |= other.unused
        self.landed |= other.landed


def stable_hash(value: object) -> int:
    """48 bits, which any JSON reader holds exactly, of a value whose `repr` is repeatable."""
    return int.from_bytes(hashlib.blake2b(ascii(value).encode(), digest_size=6).digest())


def outcome_of(run: Run) -> str:
    return _canonical(run.fingerprint())


def _by_actor(entries: Sequence[Entry]) -> str:
    """The same for runs in which each actor saw the same steps between the same pauses."""
    ordered: list[Entry] = []
    start = 0
    for end in [at for at, entry in enumerate(entries) if not entry[2]] + [len(entries)]:
        ordered += sorted(entries[start:end], key=itemgetter(2))
        start = end
    return " ".join(map(" ".join, ordered))


def _canonical(value: object) -> str:
    """Like `repr`, but blind to the order of sets and mappings."""
    if isinstance(value, tuple | list):
        return f"[{','.join(map(_canonical, value))}]"
    if isinstance(value, Set | Mapping):
        members = value.items() if isinstance(value, Mapping) else value
        return f"{{{','.join(sorted(map(_canonical, members)))}}}"
    if attrs.has(kind := type(value)):
        shown = [getattr(value, field.name) for field in attrs.fields(kind) if field.repr]
        return kind.__name__ + _canonical(shown) if "__eq__" in vars(kind) else repr(value)
    return repr(value)
