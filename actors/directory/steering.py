"""Orders for the player's body, held back until there is a placed body to obey them."""

from collections import deque

import attrs

from portalspace.actors.crew import Member
from portalspace.actors.directory.placements import Placements
from portalspace.actors.directory.portal import Portal
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.entity import Kind
from portalspace.actors.errors import ActionError, ActionRefused, Blocked, NotInWorld, TargetGone
from portalspace.actors.protocol.bodies import Obstructed
from portalspace.actors.protocol.hosts import Steered
from portalspace.actors.protocol.steering import Steer, StopSteering
from portalspace.world.motion.orders import Reposition, Stop, Target


class Steering:
    """The Character's limit on unfinished actions bounds the queue."""

    def __init__(
        self, owner: Member, table: EntityTable, placements: Placements, portal: Portal
    ) -> None:
        self._owner, self._table, self._placements, self._portal = owner, table, placements, portal
        self.waiting: deque[Steer] = deque()

    def submit(self, steer: Steer) -> None:
        if isinstance(steer.order, Reposition):
            self._reposition(steer.request, steer.order)
        elif isinstance(steer.order, Stop):
            while self.waiting:
                self._answer(self.waiting.popleft().request, ActionError("the move was stopped"))
            player = self._table.player
            if player is not None and player.slot.live:
                self._owner.send(self._owner.crew.movement, steer)
            else:
                self._answer(steer.request, None)
        else:
            self.waiting.append(steer)

    def stop(self, message: StopSteering) -> None:
        for steer in self.waiting:
            if steer.request == message.request:
                self.waiting.remove(steer)
                self._answer(steer.request, ActionError("the move was stopped"))
                return
        self._owner.send(self._owner.crew.movement, message)

    def release(self) -> None:
        """Passes on, in order, every order that need wait no longer."""
        while self.waiting:
            try:
                ready = self._make_ready(self.waiting[0])
            except ActionError as error:
                self._answer(self.waiting.popleft().request, error.with_traceback(None))
                continue
            if ready is None:
                return
            self.waiting.popleft()
            self._owner.send(self._owner.crew.movement, ready)

    def blocked(self, news: Obstructed) -> Steered:
        """The outcome of a walk that a body has stopped."""
        record = self._table.records.get(news.obstacle)
        if record is None:
            return Steered(news.request, Blocked("the way was blocked by something that has gone"))
        entity = record.entity
        what = f"{entity.name}, which is shut" if entity.kind is Kind.DOOR else entity.name
        return Steered(news.request, Blocked(f"the way is blocked by {what}", entity))

    def _make_ready(self, steer: Steer) -> Steer | None:
        player = self._table.player
        if player is None or player.pending is not None or self._portal.in_transit:
            return None
        if not player.slot.live:
            raise NotInWorld(f"the player could not be placed: {player.placement_failure}")
        target = getattr(steer.order, "goal", None)
        if not isinstance(target, Target):
            return steer
        record = self._table.records.get(target.guid)
        if record is None or target.incarnation not in (None, record.entity.incarnation):
            raise TargetGone(f"0x{target.guid:08X} is no longer there")
        *_, holder = self._table.chain_of(record)
        if holder.pending is not None:
            return None
        if not holder.slot.live:
            raise TargetGone(f"{record.entity.name} is nowhere in the world")
        goal = Target(holder.guid, holder.entity.incarnation)
        return attrs.evolve(steer, order=attrs.evolve(steer.order, goal=goal))  # type: ignore[call-arg]

    def _reposition(self, request: int, order: Reposition) -> None:
        """It does not wait: like any placement, it supersedes the one under way."""
        player = self._table.player
        if player is None or player.entity.position is None:
            self._answer(request, NotInWorld("the player is not in the world"))
        elif self._portal.awaits_destination(player):
            self._answer(request, ActionRefused("the player is in portal space"))
        else:
            self._placements.place_for_host(player, order.goal, request)

    def _answer(self, request: int, error: ActionError | None) -> None:
        self._table.changes.append(Steered(request, error))
