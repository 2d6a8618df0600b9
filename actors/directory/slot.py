"""A record's body slot. It holds an id; Movement holds the body."""

import enum

from portalspace.classes import define


class BodyKind(enum.StrEnum):
    STATIC = "static"
    REMOTE = "remote"
    PROJECTILE = "projectile"
    PLAYER = "player"


class SlotConflict(Exception):
    """A writer may not have the slot, which is left as it was."""


@define(eq=False)
class BodySlot:
    """A body is dormant until the final commit makes it `live`.

    The local player's slot is `reserved`: only a publication may fill it.
    """

    body: int | None = None
    kind: BodyKind | None = None
    live: bool = False
    epoch: int = 0
    reserved: bool = False

    def create_if_absent(self, body: int) -> None:
        self._refuse_if_reserved("a static body")
        if self.body is None:
            self._write(body, BodyKind.STATIC)

    def bind_remote(self, body: int) -> None:
        self._refuse_if_reserved("a remote bind")
        self._refuse_if_held("a remote bind")
        self._write(body, BodyKind.REMOTE)

    def bind_projectile(self) -> None:
        """A projectile has no body of its own: it borrows the one that is there."""
        self._refuse_if_reserved("a projectile bind")
        if self.body is None:
            raise SlotConflict("a projectile bind found no body to borrow")
        self._write(self.body, BodyKind.PROJECTILE)

    def commit(self, body: int) -> None:
        self._refuse_if_held("a publication")
        self._write(body, BodyKind.PLAYER)

    def discard(self, body: int) -> None:
        if self.body == body:
            self.retire()

    def retire(self) -> None:
        if self.body is not None:
            self._write(None, None)

    def _refuse_if_reserved(self, writer: str) -> None:
        if self.reserved:
            raise SlotConflict(f"{writer} conflicts with the local player's publication")

    def _refuse_if_held(self, writer: str) -> None:
        if self.body is not None:
            raise SlotConflict(f"{writer} conflicts with the {self.kind} body in the slot")

    def _write(self, body: int | None, kind: BodyKind | None) -> None:
        """The one mutator, and the only place where the epoch moves."""
        self.live = self.live and body == self.body
        self.body, self.kind = body, kind
        self.epoch += 1
