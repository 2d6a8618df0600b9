"""Puts one client's six actors, and their worker, on a dispatcher."""

from collections.abc import Iterable

from portalspace.actors.character.actor import Character
from portalspace.actors.crew import Crew
from portalspace.actors.directory.actor import Directory
from portalspace.actors.features import catalog
from portalspace.actors.game_data import GameData
from portalspace.actors.movement.actor import Movement
from portalspace.actors.publication.actor import Publication
from portalspace.actors.session.actor import Session
from portalspace.actors.session.login import Login
from portalspace.actors.set_position.actor import SetPosition
from portalspace.runtime import Address, Dispatcher
from portalspace.runtime.workers import Worker, WorkPool
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.clock import LONGEST_STEP
from portalspace.world.rules.tables import Tables


def assemble(
    dispatcher: Dispatcher,
    *,
    hosts: Iterable[Address] = (),
    link: Address | None = None,
    login: Login | None = None,
    geometry: Geometry = NO_GEOMETRY,
    tables: Tables | None = None,
    step: float = LONGEST_STEP,
    prefix: str = "",
    passive: bool | None = None,
    pool: WorkPool | None = None,
) -> Crew:
    """The session waits for a `Start`. Without a `link` it takes `Captured` messages instead.

    A `passive` player is not driven but watched, as is the default without a link. Without a
    `pool`, slow work is done in the worker's own turn.
    """
    catalog.load()
    crew = Crew.named(prefix)
    passive = link is None if passive is None else passive
    has_geometry = geometry is not NO_GEOMETRY
    actors = (
        Session(crew, link, login),
        Directory(crew, step, passive, has_geometry),
        SetPosition(crew, has_geometry=has_geometry),
        Publication(crew),
        Movement(crew, step, passive),
        Character(crew, hosts, tables, has_geometry, login.password if login else None),
    )
    for actor, address in zip(actors, crew.members, strict=True):
        dispatcher.spawn(actor, address, supervisor=crew.session)
    dispatcher.spawn(Worker(GameData(geometry), pool), crew.worker, supervisor=crew.session)
    return crew
