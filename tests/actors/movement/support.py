"""A Movement actor alone, and a stand-in for the Directory that keeps what it is told."""

import itertools

from portalspace.actors.crew import Crew
from portalspace.actors.game_data import GameData
from portalspace.actors.movement.actor import Movement
from portalspace.actors.protocol.bodies import Grant, Inform, Landing, Moved, Mover, Relocate
from portalspace.actors.protocol.hosts import Steered
from portalspace.actors.protocol.lifetime import ResetDone
from portalspace.actors.protocol.steering import Steer
from portalspace.runtime import Actor, Authority, Rejected, SimulatedDispatcher, handles
from portalspace.runtime.workers import Worker
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.motion.body import Body
from portalspace.world.motion.controller import Controller
from portalspace.world.physics_state import HAS_GRAVITY
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import ZERO
from tests.world.motion.support import ATHLETE, PLAYER, at

CURRENT = Authority.of(generation=0)


def versions(number):
    return CURRENT.plus(position_authority=number)


class Listener(Actor):
    def __init__(self):
        super().__init__()
        self.heard = []

    @handles(Moved, ResetDone, Rejected)
    def on_anything(self, message):
        self.heard.append(message)


class Bench:
    """It starts with a player at `at()`, granted under `versions(1)`."""

    def __init__(self, geometry=None, **options):
        self._geometry = geometry
        self.dispatcher, self.crew = SimulatedDispatcher(), Crew.named()
        self.movement, directory = Movement(self.crew, **options), Listener()
        self.dispatcher.spawn(self.movement, self.crew.movement)
        self.dispatcher.spawn(directory, self.crew.directory)
        self.worker = Worker(GameData(geometry))
        self.dispatcher.spawn(self.worker, self.crew.worker)
        self.heard, self.run = directory.heard, self.dispatcher.advance
        self._requests = itertools.count(1)
        self.grant(PLAYER, at(), controller=Controller(Body(PLAYER, 1, at(50, 50)), ATHLETE))

    def tell(self, message):
        self.dispatcher.post(self.crew.directory, self.crew.movement, message)
        self.dispatcher.run_until_idle()

    def grant(self, guid, position, *, state=HAS_GRAVITY, velocity=ZERO, controller=None):
        mover = Mover(guid, 1, 100 + guid, HUMAN.shape(), 1.0, velocity == ZERO, state)
        landing = Landing(position, velocity == ZERO, velocity)
        self.tell(
            Grant(
                CURRENT,
                mover,
                landing,
                versions(1),
                controller,
                self._around(guid, position),
                guid == PLAYER,
            )
        )

    def relocate(self, guid, position, *, teleport=False, velocity=ZERO):
        landing = Landing(position, velocity == ZERO, velocity)
        self.tell(
            Relocate(
                CURRENT, guid, landing, versions(2), teleport, True, self._around(guid, position)
            )
        )

    def _around(self, guid, position):
        is_loaded = self._geometry and guid == PLAYER
        return Neighbourhood.load(self._geometry, position.cell) if is_loaded else None

    def inform(self, message):
        self.tell(Inform(CURRENT, message))

    def steer(self, order):
        request = next(self._requests)
        self.tell(Steer(CURRENT, request, order))
        return request

    def news(self, field):
        turns = (each for each in self.heard if isinstance(each, Moved))
        return [item for turn in turns for item in getattr(turn, field)]

    def error_of(self, request):
        outcomes = (each for each in self.news("outcomes") if isinstance(each, Steered))
        (outcome,) = (each for each in outcomes if each.request == request)
        return outcome.error

    def pose_of(self, guid):
        return [pose for pose in self.news("poses") if pose.guid == guid][-1]

    @property
    def sent(self):
        return [outbound.report for outbound in self.news("reports")]

    @property
    def is_at_rest(self):
        return self.dispatcher.next_due() is None
