"""Gives the character to the most urgent of a bot's parts."""

import contextlib
import logging
import math
from collections.abc import Awaitable, Callable
from typing import ClassVar, NamedTuple

import attrs
import trio

from portalspace import (
    ActionError,
    CharacterDead,
    Client,
    Event,
    EventStream,
    FellBehind,
    NotInWorld,
    SkillCheckFailed,
    SpellFizzled,
    TargetGone,
    TooBusy,
)

logger = logging.getLogger("portalspace.kit")

TICK = 0.5
"""Seconds between two askings of the parts."""

_LONGEST_REST = 32.0
_BAD_LUCK = CharacterDead, NotInWorld, SkillCheckFailed, SpellFizzled, TargetGone, TooBusy
"""These do not show that a part's next try will fail too."""


class Chore(NamedTuple):
    """Something that a part wants to do now. `run` may be cancelled at any await."""

    what: str
    why: str
    run: Callable[[], Awaitable[object]]


class Finished(Exception):
    """A part raises this, with the reason, to end the bot."""


class Part:
    """One job of a bot. It keeps its own state, so each character needs its own parts."""

    listens_to: ClassVar[tuple[type[Event], ...]] = ()

    def prepare(self, client: Client) -> None:
        """Called in the world, before any chore. Raises ConfigError if the part cannot work."""

    def notice(self, client: Client, event: Event) -> None:
        """Called with each event of the types in `listens_to`, whichever part is at work."""

    def chore(self, client: Client) -> Chore | None:
        """What it would do now, if anything. This is asked often, so it must be quick."""
        raise NotImplementedError


@attrs.define(eq=False)
class _Slot:
    part: Part
    rest: float = 0.0
    rests_until: float = -math.inf


class Arbiter:
    """The parts are in order of urgency. One that has a chore interrupts any that come after it.

    `doing` is the chore under way. The parts keep their state from one `run` to the next.
    """

    def __init__(self, *parts: Part) -> None:
        for part in parts:
            if not isinstance(part, Part):
                raise TypeError(f"{part!r} is not a Part")
        self.doing: Chore | None = None
        self._slots = [_Slot(part) for part in parts]

    async def run(self, client: Client) -> str:
        """Runs under trio, through reconnects, until a part is `Finished`; returns its reason."""
        kinds = {kind: None for slot in self._slots for kind in slot.part.listens_to}
        with contextlib.closing(client.events(*kinds)) as events:
            await client.ready()
            for slot in self._slots:
                slot.part.prepare(client)
            try:
                while True:
                    await self._take_turn(client, events)
            except Finished as reason:
                logger.warning("the bot stops: %s", reason)
                return str(reason)

    async def _take_turn(self, client: Client, events: EventStream[Event]) -> None:
        if not client.in_world or client.character.unpacking:
            await client.ready()
        began = trio.current_time()
        if chosen := self._choose(client, events, len(self._slots)):
            rank, chore = chosen
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._work, client, rank, chore, nursery.cancel_scope)
                    await self._wait_for_interruption(client, events, rank, chore)
                    nursery.cancel_scope.cancel()
            except ExceptionGroup as group:
                error = group.exceptions[0]  # The first to raise cancels the other.
                raise error from error.__cause__
            finally:
                self.doing = None
        await trio.sleep_until(began + TICK)

    async def _work(self, client: Client, rank: int, chore: Chore, turn: trio.CancelScope) -> None:
        slot, self.doing = self._slots[rank], chore
        logger.debug("%s, since %s", chore.what, chore.why)
        try:
            with client.doing(chore.what, why=chore.why):
                await chore.run()
            slot.rest = 0.0
        except _BAD_LUCK as error:
            logger.debug("%s failed: %s", chore.what, error)
        except ActionError as error:
            slot.rest = min(2 * slot.rest or 1.0, _LONGEST_REST)
            slot.rests_until = client.now + slot.rest
            logger.info("%s failed: %s", chore.what, error)
        turn.cancel()

    async def _wait_for_interruption(
        self, client: Client, events: EventStream[Event], rank: int, chore: Chore
    ) -> None:
        while client.in_world and not client.character.dead:
            if rival := self._choose(client, events, rank):
                if rival[1].what != chore.what:
                    return
                rank = rival[0]  # The same work has become more urgent, as when prey hits back.
            await trio.sleep(TICK)

    def _choose(
        self, client: Client, events: EventStream[Event], ranks: int
    ) -> tuple[int, Chore] | None:
        """The first chore among so many of the parts, and its part's rank."""
        # The session has a thread of its own, and may end between any two reads.
        with contextlib.suppress(NotInWorld, FellBehind):
            for event in iter(events.poll, None):
                for slot in self._slots:
                    if isinstance(event, slot.part.listens_to):
                        slot.part.notice(client, event)
            if client.player.position is None or not _can_act(client):
                return None
            for rank, slot in enumerate(self._slots[:ranks]):
                if client.now >= slot.rests_until and (chore := slot.part.chore(client)):
                    return rank, chore
        return None


def _can_act(client: Client) -> bool:
    snapshot = client.snapshot
    return not (snapshot.character.dead or snapshot.world.in_portal_space)
