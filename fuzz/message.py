"""A server's messages: decoded, encoded again, and heard by a passive and by a driven client.

A step of one byte lets time pass or gives the player an order.
"""

import math
from collections.abc import Iterator
from random import Random

from fuzz.inventing import BREAK, Inventor, steps_of, with_steps
from portalspace.actors.assembly import assemble
from portalspace.actors.features.inventory import possessions
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.lifetime import Captured, Start, Stop
from portalspace.actors.snapshot import Snapshot
from portalspace.net import messages as m
from portalspace.runtime import Address, Authority, Failed
from portalspace.runtime.simulated import SimulatedDispatcher
from portalspace.testing.invariants import Invariants
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.script import ARROW, PLAYER, RAT, STRANGER
from portalspace.world.motion import orders

INVENTOR = Inventor((PLAYER, PLAYER, RAT, RAT, ARROW, STRANGER, 0, 0xFFFF_FFFF), script.HERE)
KINDS = list(m.SERVER_MESSAGES.classes.values())
PHYSICAL = [m.CreateObject, m.UpdateObject, m.UpdateMotion, m.UpdatePosition, m.VectorUpdate]
PHYSICAL += [m.UpdateMotion, m.SetState, m.ParentEvent, m.ItemServerSaysContainId]
OPENING = (script.identify(), script.create(PLAYER), script.create(RAT, script.NEARBY))

_THE_RAT = orders.Target(RAT, incarnation=2)
PAUSES_AND_ORDERS = (
    *(0.0, 0.01, 0.3, 2.0, 26.0),
    orders.MoveTo(script.THERE),
    orders.MoveTo(_THE_RAT),
    orders.TurnTo(_THE_RAT),
    orders.Follow(_THE_RAT),
    orders.Jump(),
    orders.HoldKeys(forward=1, turn=1),
)
TURNS_PER_STEP = 2_000
"""Some times more than the longest pause takes while everything moves."""


def seeds() -> Iterator[bytes]:
    random = Random(0)
    for kind in KINDS:
        yield INVENTOR.payload(kind, random)
    for _ in range(20):
        yield BREAK.join(_invent(random) for _ in range(8))


def mutate(data: bytes, random: Random) -> bytes:
    return with_steps(data, _invent, random)


def check(data: bytes) -> None:
    steps = [step for step in steps_of(data) if len(step) == 1 or survives(m.SERVER_MESSAGES, step)]
    if steps:
        play(steps, passive=True)
        play(steps, passive=False)


def survives(registry: m.Registry, payload: bytes) -> bool:
    """Whether it decodes. If so, it encodes to what decodes alike, or to a clear refusal."""
    try:
        message = registry.decode(payload)
        again = m.encode(message)
    except m.MalformedMessage:
        return False
    except m.UnencodableMessage:
        return True
    assert m.encode(registry.decode(again)) == again
    return not isinstance(message, m.Unknown)


def play(steps: list[bytes], *, passive: bool) -> None:
    dispatcher, host, address = SimulatedDispatcher(), Host(), Address("host")
    crew = assemble(dispatcher, hosts=[address], geometry=script.Meadow(), passive=passive)
    host.bind(crew.session, crew.character)
    dispatcher.spawn(host, address)
    invariants = Invariants(dispatcher, crew, [host])
    dispatcher.on_failure, dispatcher.observers = _raise, () if passive else (invariants,)
    dispatcher.tell(crew.session, Start(Authority()))
    for step in (*OPENING, *steps, bytes([PAUSES_AND_ORDERS.index(2.0)])):
        dispatcher.run_until_idle()
        before = dispatcher.turns
        if len(step) > 1:
            dispatcher.tell(crew.session, Captured(step))
        elif isinstance(deed := PAUSES_AND_ORDERS[step[0] % len(PAUSES_AND_ORDERS)], float):
            dispatcher.advance(deed)
        elif not passive:
            host.perform(deed, timeout=10.0)
        dispatcher.run_until_idle(TURNS_PER_STEP)
        assert dispatcher.turns - before < TURNS_PER_STEP
        _check_places(host.snapshot)
    _read_all(host.snapshot)
    dispatcher.tell(crew.session, Stop(host.snapshot.session.authority))
    dispatcher.advance(1.0)
    if not passive:
        invariants.check_end()


def _invent(random: Random) -> bytes:
    if random.random() < 0.2:
        return bytes([random.randrange(len(PAUSES_AND_ORDERS))])
    return INVENTOR.payload(random.choice(random.choice((KINDS, PHYSICAL))), random)


def _raise(failure: Failed) -> None:
    raise failure.error


def _check_places(snapshot: Snapshot) -> None:
    for entity in snapshot.world.entities.values():
        assert entity.position is None or entity.position.is_valid, entity.position
        assert math.isfinite(entity.velocity.length), entity.velocity


def _read_all(snapshot: Snapshot) -> None:
    """Many figures are worked out only when a bot asks for them."""
    character = snapshot.character
    for subject in (character, character.sheet, *snapshot.world.entities.values()):
        for name in dir(subject):
            if not name.startswith("_"):
                repr(getattr(subject, name))
    possessions.inventory(snapshot.world)
