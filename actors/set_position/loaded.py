"""The geometry that the worker has sent to SetPosition, and what is still on its way."""

from collections import deque

from portalspace.actors.crew import Member
from portalspace.actors.protocol.geometry import ModelData, ReadModel, ReadNeighbourhood
from portalspace.runtime.workers import DoWork, Work
from portalspace.world import cells
from portalspace.world.collision.neighbourhood import Neighbourhood

MODELS_KEPT = 512
NEIGHBOURHOODS_KEPT = 3
"""Past either, the oldest is dropped, and is read again if it is needed."""


class Loaded:
    def __init__(self, owner: Member) -> None:
        self._owner = owner
        self.models: dict[ReadModel, ModelData] = {}
        self._neighbourhoods: deque[Neighbourhood] = deque(maxlen=NEIGHBOURHOODS_KEPT)
        self._on_its_way: dict[Work, dict[int, None]] = {}

    def stop_waiting(self) -> None:
        """The answers to an ended generation are refused. What has come stays true."""
        self._on_its_way.clear()

    def neighbourhood(self, cell: int, *, centred: bool) -> Neighbourhood | None:
        """One that holds the landblock of `cell`, in its middle if it must be `centred`."""
        for each in self._neighbourhoods:
            holds = any(site.landblock == cell >> 16 for site in each.sites)
            if holds and (each.centre == cell >> 16 or not centred):
                return each
        return None

    def forget(self, neighbourhood: Neighbourhood) -> None:
        """Drops one that lacked something, so that it is read again."""
        if neighbourhood in self._neighbourhoods:
            self._neighbourhoods.remove(neighbourhood)

    def work_for(self, cell: int, *, centred: bool) -> ReadNeighbourhood:
        """A read under way that will probably hold `cell`, or else one around `cell` itself."""
        for work in () if centred else self._on_its_way:
            if isinstance(work, ReadNeighbourhood) and (
                cells.landblocks_apart(work.landblock << 16, cell) <= 1
            ):
                return work
        return ReadNeighbourhood.around(cell)

    def ask(self, work: Work, guid: int) -> None:
        """Asks the worker, unless it has been asked already, and notes that `guid` is waiting."""
        if work not in self._on_its_way:
            self._on_its_way[work] = {}
            self._owner.send(self._owner.crew.worker, DoWork(self._owner.authority, work))
        self._on_its_way[work][guid] = None

    def take(self, work: Work, result: object = None) -> list[int]:
        """Takes the worker's answer, and returns the GUIDs that have asked for it."""
        if isinstance(result, Neighbourhood):
            self._neighbourhoods.appendleft(result)
        elif isinstance(work, ReadModel) and isinstance(result, ModelData):
            if len(self.models) >= MODELS_KEPT:
                del self.models[next(iter(self.models))]
            self.models[work] = result
        return list(self._on_its_way.pop(work, ()))
