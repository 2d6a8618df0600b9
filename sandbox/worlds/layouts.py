"""What stands where in each of the sandbox's worlds."""

import math

from portalspace.sandbox.model import catalogue as c
from portalspace.sandbox.model.components import ARCHMAGE
from portalspace.sandbox.model.ground import grounded
from portalspace.sandbox.model.templates import Template
from portalspace.sandbox.model.things import Player, Realm
from portalspace.sandbox.play.creatures import spawn
from portalspace.sandbox.worlds import dats, dungeon
from portalspace.sandbox.worlds.terrain import GEOMETRY, spot
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3


class Layout:
    """Bare land, where everyone starts at the same spot."""

    def __init__(self, realm: Realm) -> None:
        self._realm = realm

    @staticmethod
    def geometry() -> Geometry:
        return GEOMETRY

    def populate(self) -> None:
        """Called at the start, and after a restart."""

    def home(self, number: int) -> Position:
        """Where the character made after `number` others starts."""
        return grounded(self._realm.geometry, spot())

    def prepare_for(self, player: Player) -> None:
        """Called before each entry into the world."""

    def _plant(self, template: Template, position: Position) -> None:
        """Once it is killed or taken, another takes its place."""
        realm = self._realm
        delay = realm.settings.respawn_time
        thing = spawn(realm, template, grounded(realm.geometry, position))
        thing.when_gone = lambda: realm.tasks.after(delay, self._plant, template, position)

    def _plant_ring(self, template: Template, centre: Position, radius: float, count: int) -> None:
        for number in range(count):
            self._plant(template, _on_ring(centre, radius, 360 * (number + 0.5) / count))


def _on_ring(centre: Position, radius: float, bearing: float) -> Position:
    angle = math.radians(bearing)
    offset = Vec3(round(radius * math.sin(angle), 2), round(radius * math.cos(angle), 2))
    return grounded(GEOMETRY, centre.moved(offset)).facing(bearing + 180)


class Town(Layout):
    """A square with a shop, pasture to the south, drudges under the cliff, a lake and a cellar."""

    # Metres east and north of the start. The way due north is left clear.
    _PLAN = (
        (c.RAT, 6, 3.5),
        (c.RAT, 15, -12),
        (c.RAT, -17, -14),
        (c.APPLE, -3, -2),
        (c.CHEST, -7, -5),
        (c.STRONGBOX, -10, -7),
        (c.SHOPKEEPER, -9, 6),
        (c.ANVIL, -13, 8),
        (c.LIFESTONE, 3, -10),
        (c.WELL, -8, 17),
        (c.TOWN_CRIER, 12, 13),
        (c.WISP, 17, 1),
        (c.CELLAR_PORTAL, 22, -20),
        (c.CLIFF_PORTAL, 28, 12),
        (c.FERRYMAN, -26, -18),
        (c.GUARD, 42, -4),
        (c.GUARD, -30, 30),
        (c.COW, -12, -56),
        (c.COW, 14, -62),
        (c.RABBIT, -52, 8),
        (c.RABBIT, 30, 58),
        (c.DRUDGE, 88, -16),
        (c.DRUDGE, 94, 22),
        (c.TOWN_PORTAL, 166, 8),
        (c.GOLEM, 205, 30),
        (c.TOWN_PORTAL, -143, -79),
        (c.WISP, -170, -100),
        (c.RABBIT, -130, -105),
    )
    _CELLAR = ((c.TOWN_PORTAL, -5, 0), (c.RAT, 4, 8), (c.RAT, -3, 12), (c.STRONGBOX, 0, 18))

    def populate(self) -> None:
        self._plant_town(c.CELLAR_PORTAL)
        for template, east, north in self._CELLAR:
            self._plant(template, c.PLACES["dungeon"].moved(Vec3(east, north)))
        self._plant_rings()

    def _plant_town(self, way_down: Template) -> None:
        for template, east, north in self._PLAN:
            place = spot(east, north)
            sort = way_down if template is c.CELLAR_PORTAL else template
            self._plant(sort, place.facing(place.bearing_to(spot())))

    def _plant_rings(self) -> None:
        self._plant_ring(c.LANTERN, spot(), 34, 8)
        self._plant_ring(c.STANDING_STONE, spot(-55, 65), 9, 7)


class Academy(Town):
    """Characters start in a dungeon with walls, which takes the place of the town's cellar."""

    # The letter of a cell on the dungeon's map, and metres east and north of its middle.
    _DUNGEON = (
        (c.INSTRUCTOR, "t", -2, 0),
        (c.LIFESTONE, "t", 2, -2),
        (c.RAT, "r", -2, -2),
        (c.RAT, "r", 1, -3),
        (c.CHEST, "c", 2.5, -2.5),
        (c.RAT, "p", -3, 3),
        (c.SKULKER, "d", 1, 1),
        (c.SKULKER, "e", 1, -1),
        (c.VAULT_KEY, "k", 0, 0),
        (c.RAT, "k", -2, 2),
        (c.CHEST, "v", 0, -2.5),
        (c.TOWN_PORTAL, "x", -2, 0),
    )

    @staticmethod
    def geometry() -> Geometry:
        return dats.geometry()

    def populate(self) -> None:
        # First, so that a name which the town has too means the dungeon's.
        for template, mark, east, north in self._DUNGEON:
            self._plant(template, dungeon.place(mark, east, north))
        for template, mark in ((c.DOOR, "D"), (c.VAULT_DOOR, "L")):
            for doorway in dungeon.doorways(mark):
                self._plant(template, doorway)
        self._plant_town(c.ACADEMY_PORTAL)
        self._plant_rings()
        self._plant(c.INNKEEPER, dats.INN.facing(180))
        self._plant(ARCHMAGE, spot(5, 17).facing(180))
        self._plant(c.TINKER, spot(-14, 1).facing(90))

    def home(self, number: int) -> Position:
        return c.ACADEMY["start"]

    def prepare_for(self, player: Player) -> None:
        if self._realm.settings.harsh and not player.instance:  # It has never logged in.
            player.in_training = player.position.landblock == c.ACADEMY["start"].landblock


class Spread(Layout):
    """Camps, out of each other's sight. One is furnished when the first of its people enters.

    Eight creatures stroll in each, so that even an idle client has a living world to follow.
    """

    PEOPLE = 11
    _CAMPS_IN_A_ROW = 40
    _ROWS = 80
    _LANDBLOCKS_APART = 3
    _RINGS = (
        (c.LANTERN, 12, 8),
        (c.WELL, 17, 2),
        (c.SHOPKEEPER, 20, 1),
        (c.CHEST, 24, 4),
        (c.APPLE, 28, 8),
        (c.RAT, 33, 5),
        (c.RABBIT, 40, 8),
        (c.STANDING_STONE, 50, 14),
    )

    def populate(self) -> None:
        self._furnished: set[int] = set()

    def home(self, number: int) -> Position:
        camp, seat = divmod(number, self.PEOPLE)
        return _on_ring(self._centre(camp), 6, 360 * seat / self.PEOPLE)

    def prepare_for(self, player: Player) -> None:
        camp = player.number // self.PEOPLE
        centre = self._centre(camp)
        if centre.landblock not in self._furnished:
            self._furnished.add(centre.landblock)
            for template, radius, count in self._RINGS:
                self._plant_ring(template, centre, radius, count)

    def _centre(self, camp: int) -> Position:
        row, column = divmod(camp, self._CAMPS_IN_A_ROW)
        east, north = (2 + self._LANDBLOCKS_APART * n for n in (column, row % self._ROWS))
        return Position(east << 24 | north << 16 | 1, Vec3(96.0, 96.0)).normalised()


LAYOUTS: dict[str, type[Layout]] = {
    "town": Town,
    "empty": Layout,
    "spread": Spread,
    "academy": Academy,
}
