"""Versioned messages: what a message relies on, and the one place that compares it."""

from collections.abc import Mapping

from portalspace.classes import frozen


@frozen
class Stale:
    """A version moved after a message was made."""

    version: str
    held: int
    current: int

    def __str__(self) -> str:
        return f"{self.version} moved from {self.held} to {self.current}"


@frozen
class Authority:
    """The named versions that a message was made under. The empty authority is never stale."""

    claims: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, **versions: int) -> "Authority":
        return cls(tuple(versions.items()))

    def plus(self, **versions: int) -> "Authority":
        return Authority(tuple((dict(self.claims) | versions).items()))

    def __getitem__(self, version: str) -> int:
        return dict(self.claims)[version]

    def stale_against(self, current: Mapping[str, int]) -> Stale | None:
        """The first claim that `current` contradicts. Versions it lacks are someone else's."""
        for version, held in self.claims:
            if current.get(version, held) != held:
                return Stale(version, held, current[version])
        return None

    def __str__(self) -> str:
        return " ".join(f"{version}={held}" for version, held in self.claims)


@frozen
class Versioned:
    """A message that reaches its handler only while its authority holds."""

    authority: Authority


@frozen
class Rejected:
    """Tells a sender that its message changed nothing: it was stale, or refused in words."""

    message: object
    reason: Stale | str
