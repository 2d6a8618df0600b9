"""The base of the checks that are made around each of one actor's turns."""

from portalspace.runtime import Address


class Watcher:
    """It reads its own actor alone, and of the others only what they did before telling it.

    That keeps it true under the exhaustive search's reduction, and on real threads.
    """

    def before(self, sender: Address | None, message: object) -> None:
        """Notes what the turn's end will be compared with."""

    def after(self, message: object) -> None:
        """Raises `Violation`."""
