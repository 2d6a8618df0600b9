"""A bounded record of deliveries. It holds names and versions, never what a message contains."""

import hashlib
import threading
from collections import deque

import attrs

from portalspace.runtime.address import Address, Failed
from portalspace.runtime.authority import Rejected, Versioned

DELIVERIES_KEPT = 10_000


@attrs.frozen
class Delivery:
    time: float
    sender: str | None
    receiver: str
    message: str
    """The message's type."""
    authority: tuple[tuple[str, int], ...] = ()
    rejected: str | None = None
    """Why the receiver turned the message down."""
    failed: str | None = None
    """The type of what the handler raised."""


class Trace:
    """An observer that keeps the last `limit` deliveries, and a digest of them all."""

    def __init__(self, limit: int = DELIVERIES_KEPT) -> None:
        self.count = 0
        self._deliveries: deque[Delivery] = deque(maxlen=limit)
        self._hash = hashlib.blake2b(digest_size=8)
        self._begun: dict[Address, tuple[float, tuple[Rejected, ...], Exception | None]] = {}
        self._lock = threading.Lock()

    @property
    def deliveries(self) -> list[Delivery]:
        with self._lock:
            return list(self._deliveries)

    @property
    def digest(self) -> str:
        """The same for the same deliveries at the same times, in any process."""
        with self._lock:
            return self._hash.hexdigest()

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        if to.turn_time is not None:
            self._begun[to] = (to.turn_time, to.rejections, to.failure)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        if to not in self._begun:
            return
        time, rejections, failure = self._begun.pop(to)
        fresh = [each for each in to.rejections if not any(each is old for old in rejections)]
        delivery = Delivery(
            float(time),
            sender.name if sender else None,
            to.name,
            type_name(message),
            message.authority.claims if isinstance(message, Versioned) else (),
            next((str(each.reason) for each in fresh if each.message is message), None),
            None if to.failure is failure else type(to.failure).__name__,
        )
        with self._lock:
            self.count += 1
            self._deliveries.append(delivery)
            self._hash.update(ascii(delivery).encode())


def type_name(message: object) -> str:
    """`Commit`, or `Rejected(Commit)` for the runtime's own answers."""
    name = type(message).__name__
    if isinstance(message, Rejected | Failed):
        return f"{name}({type(message.message).__name__})"
    return name
