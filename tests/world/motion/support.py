"""A space on virtual time, with a player in it and a server that echoes."""

import functools
import math

from portalspace.world.geometry import NO_GEOMETRY, NoGeometry
from portalspace.world.motion.body import Body
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.outputs import Finished, PositionReport, StateReport
from portalspace.world.motion.server_movement import AdoptState, ServerMovement
from portalspace.world.motion.space import Space
from portalspace.world.motion.states import MotionState
from portalspace.world.position import Position
from portalspace.world.terrain import Landblock
from portalspace.world.vectors import Vec3

PLAYER, OTHER = 1, 2
STEPS = (1 / 30, 0.2)
ATHLETE = Abilities(run_skill=500, jump_skill=300)
WAVE = 0x13000087
CORNER = 0x80 * 192


def at(east=0.0, north=0.0, z=0.0, heading=0.0):
    """Metres from the middle of a landblock."""
    middle = Position(0x80800001, Vec3(100, 100, 0))
    return middle.moved(Vec3(east, north, z)).facing(heading)


def state(**fields):
    return ServerMovement(AdoptState(MotionState(**fields)))


class Hills(NoGeometry):
    """`height(x, y)` takes metres from the corner of the scene's landblock, every 24 m."""

    has_terrain = True

    def __init__(self, height):
        def in_the_world(x, y):
            return height(x - CORNER, y - CORNER)

        self.terrain = functools.cache(lambda block: Landblock.sampled(block, in_the_world))


class Scene:
    def __init__(self, step=0.2, geometry=NO_GEOMETRY, start=None, echo=True):
        self.space = Space(geometry, step)
        self.now, self.echo, self.news = 1000.0, echo, []
        self.player = Body(PLAYER, 1, start or at())
        self.space.add_player(Controller(self.player, ATHLETE), self.now)
        self.space.drain()

    def add(self, position, guid=OTHER, incarnation=1, **options):
        body = Body(guid, incarnation, position, **options)
        self.space.add(body, self.now)
        return body

    def ask(self, request, token="it"):
        self.space.request(token, request, self.now)
        self.drain()

    def tell(self, guid, movement):
        self.space.receive_movement(guid, movement, self.now)
        self.drain()

    def drain(self):
        news = self.space.drain()
        self.news += news
        for item in news:
            if self.echo and isinstance(item, PositionReport | StateReport):
                self.space.receive_position(PLAYER, item.position, self.now)

    def run(self, seconds):
        end = self.now + seconds
        self.drain()
        while (due := self.space.next_step_at() or math.inf) <= end + 1e-9:
            self.now = due
            self.space.advance(due)
            self.drain()
        self.now = max(end, self.now)

    def all(self, kind):
        self.drain()
        return [item for item in self.news if isinstance(item, kind)]

    def results(self, token="it"):
        return [item.result for item in self.all(Finished) if item.token == token]

    @property
    def is_at_rest(self):
        return self.space.next_step_at() is None
