"""Reads a session's actors from outside, for the actors panel. It sends them nothing."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from portalspace.actors.snapshot import Snapshot
from portalspace.runtime import Address, Rejected
from portalspace.runtime.trace import type_name

REJECTIONS_SHOWN = 5


class ActorReadings:
    def __init__(self, actors: Sequence[Address], now: float) -> None:
        self._actors = actors
        self._read_at = now
        self._delivered = {actor: actor.delivered for actor in actors}
        self._seen: dict[Address, tuple[Rejected, ...]] = dict.fromkeys(actors, ())
        self._rejections: deque[dict[str, str]] = deque(maxlen=REJECTIONS_SHOWN)

    def read(self, snapshot: Snapshot, now: float) -> dict[str, Any]:
        """Rates are since the last reading."""
        elapsed, self._read_at = now - self._read_at, now
        for actor in self._actors:
            self._note_rejections(actor)
        versions = dict(snapshot.session.authority.claims)
        if snapshot.world.player_versions:
            versions |= snapshot.world.player_versions.claims
        return {
            "mailboxes": [self._mailbox(actor, elapsed) for actor in self._actors],
            "versions": [(name.replace("_", " "), value) for name, value in versions.items()],
            "rejections": list(self._rejections),
        }

    def _mailbox(self, actor: Address, elapsed: float) -> dict[str, Any]:
        before, self._delivered[actor] = self._delivered[actor], actor.delivered
        return {
            "name": _short_name(actor),
            "depth": actor.depth,
            "rate": round((self._delivered[actor] - before) / elapsed) if elapsed else 0,
            "failure": actor.failure and f"{type(actor.failure).__name__}: {actor.failure}",
        }

    def _note_rejections(self, actor: Address) -> None:
        seen, self._seen[actor] = self._seen[actor], actor.rejections
        for rejection in self._seen[actor]:
            if not any(rejection is old for old in seen):
                message, reason = type_name(rejection.message), str(rejection.reason)
                self._rejections.appendleft(
                    {"actor": _short_name(actor), "message": message, "reason": reason}
                )


def _short_name(actor: Address) -> str:
    return actor.name.rpartition("/")[2]
