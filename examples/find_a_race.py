"""Finds a race in a careless publisher, shrinks it and draws it, then proves the fix.

    python examples/find_a_race.py
    portalspace explore examples/find_a_race.py:Unguarded

A publisher builds a body for the player and then installs it in the directory. Meanwhile the
server may delete the player and create another under the same GUID.
"""

import attrs

from portalspace.runtime import Actor, Address, Authority, Versioned, handles
from portalspace.runtime.search import Scenario, Violation, explore


@attrs.frozen
class Create:
    pass


@attrs.frozen
class Prepare(Versioned):
    pass


@attrs.frozen
class Install(Versioned):
    built_for: int


class Directory(Actor):
    """Owns the player's record. Each create makes a new incarnation, with no body yet."""

    def __init__(self, publisher: Address) -> None:
        self.publisher = publisher
        self.incarnation = 0
        self.body: int | None = None

    def versions(self, message: Versioned) -> dict[str, int]:
        return {"incarnation": self.incarnation}

    @handles(Create)
    def on_create(self, message: Create) -> None:
        self.incarnation += 1
        self.body = None
        self.send(self.publisher, Prepare(Authority.of(incarnation=self.incarnation)))

    @handles(Install)
    def on_install(self, message: Install) -> None:
        self.body = message.built_for


class CarelessPublisher(Actor):
    @handles(Prepare)
    def on_prepare(self, message: Prepare) -> None:
        self.reply(Install(Authority(), built_for=message.authority["incarnation"]))


class CarefulPublisher(Actor):
    """Passes on the authority it was given, so the directory rejects what has gone stale."""

    @handles(Prepare)
    def on_prepare(self, message: Prepare) -> None:
        self.reply(Install(message.authority, built_for=message.authority["incarnation"]))


class Unguarded(Scenario):
    """The player is reborn while a publisher that claims no authority builds its body."""

    publisher: type[Actor] = CarelessPublisher

    def build(self) -> None:
        self.directory = Directory(self.dispatcher.spawn(self.publisher(), "publisher"))
        address = self.dispatcher.spawn(self.directory, "directory")
        self.dispatcher.tell(address, Create())
        self.dispatcher.step(None, address)  # the search starts with Prepare on its way
        self.inject("rebirth", address, Create)

    def check(self) -> None:
        body, incarnation = self.directory.body, self.directory.incarnation
        if body not in (None, incarnation):
            raise Violation(
                "a body belongs to its own incarnation",
                f"incarnation {incarnation} has the body built for {body}",
            )

    def check_end(self) -> None:
        if self.directory.body is None:
            raise Violation("the player gets a body")


class Guarded(Unguarded):
    """The same race, with a publisher that passes on its authority."""

    publisher = CarefulPublisher


if __name__ == "__main__":
    print(explore(Unguarded).failure)
    fixed = explore(Guarded, "exhaustive")
    print(fixed.failure or f"\nGuarded: all {fixed.distinct} orderings hold")
