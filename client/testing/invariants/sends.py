"""Checks each delivery against the tables of permitted sends and declared versions."""

from portalspace.actors.character.actor import Character
from portalspace.actors.directory.actor import Directory
from portalspace.actors.hosts.host import Host
from portalspace.actors.movement.actor import Movement
from portalspace.actors.protocol.bodies import Grant, Relocate
from portalspace.actors.protocol.permitted import SENDS, VERSIONS, Role
from portalspace.actors.publication.actor import Publication
from portalspace.actors.session.actor import Session
from portalspace.actors.set_position.actor import SetPosition
from portalspace.hosting.links.link import Link
from portalspace.runtime import Actor, Address, Dispatcher, Rejected, Versioned
from portalspace.runtime.search import Violation
from portalspace.runtime.workers import Worker

PERMITTED = "every message keeps to its path"
DECLARED = "every version has a declared name"

_TABLE = "see portalspace.actors.protocol.permitted"
_ROLES: dict[type, Role] = {
    Session: Role.SESSION,
    Directory: Role.DIRECTORY,
    SetPosition: Role.SET_POSITION,
    Publication: Role.PUBLICATION,
    Movement: Role.MOVEMENT,
    Character: Role.CHARACTER,
    Host: Role.HOST,
    Link: Role.LINK,
    Worker: Role.WORKER,
}


class PermittedSends:
    """One observer serves all the clients of a dispatcher.

    It does not judge mail from outside, a scenario's own actors, or what hosts tell each other.
    """

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._actor_at = dispatcher.actor_at
        self._passed: set[tuple[Address | None, Address, type]] = set()

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        if isinstance(message, Versioned):
            claims = message.authority.claims
            if type(message) is Grant or type(message) is Relocate:
                claims += message.versions.claims
            for name, _ in claims:
                if name not in VERSIONS and _role_of(to) not in (None, Role.HOST):
                    raise Violation(DECLARED, f"{type(message).__name__} claims {name}; {_TABLE}")
        if type(message) is Rejected:
            return
        send = sender, to, type(message)
        if send not in self._passed:
            _check_path(sender, to, type(message))
            if isinstance(message, Versioned) and (owner := self._actor_at(to)) is not None:
                _check_owner(owner, message)
            self._passed.add(send)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass


def _check_path(sender: Address | None, to: Address, kind: type) -> None:
    source, target = _role_of(sender), _role_of(to)
    if source is None or target is None or sender is to or source is target is Role.HOST:
        return
    if kind not in SENDS.get((source, target), ()):
        raise Violation(PERMITTED, f"{source} may not send {kind.__name__} to {target}; {_TABLE}")


def _check_owner(owner: Actor, message: Versioned) -> None:
    role = _role_of(owner.address)
    if role not in (None, Role.HOST):
        for name in owner.versions(message):
            if role not in VERSIONS.get(name, ()):
                raise Violation(DECLARED, f"{role} checks {name}; {_TABLE}")


def _role_of(address: Address | None) -> Role | None:
    bases = address.actor_class.__mro__ if address and address.actor_class else ()
    return next((_ROLES[base] for base in bases if base in _ROLES), None)
