"""One step of a replayed schedule, as plain data."""

import attrs


@attrs.frozen
class Step:
    number: int
    time: float
    kind: str
    """`message`, `timer`, `fault`, `wait` (time passes) or `end` (the faults stop)."""
    sender: str
    """For a fault, its name."""
    receiver: str
    """Empty for a step that belongs to no one actor."""
    message: str = ""
    """The message's type."""
    authority: tuple[tuple[str, int], ...] = ()
    rejected: str | None = None
    """Why the receiver turned the message down."""
    failed: str | None = None
    """The type of what the handler raised."""
