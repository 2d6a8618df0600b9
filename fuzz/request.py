"""A client's messages: decoded, encoded again, and sent to the sandbox by one of two players."""

from collections.abc import Iterator
from random import Random

from fuzz.inventing import BREAK, Inventor, steps_of, with_steps
from fuzz.message import survives
from portalspace.net import messages as m
from portalspace.sandbox import spot
from tests.sandbox.support import Stage

KINDS = list(m.CLIENT_MESSAGES.classes.values())
THINGS = ("Rat", "Chest", "Apple", "Shopkeeper")


def _stage() -> tuple[Stage, list, list[int]]:
    stage = Stage(world="empty")
    things = [stage.sandbox.spawn(thing, spot(0, 1)) for thing in THINGS]
    return stage, [stage.enter("alice"), stage.enter("bob")], things


def _inventor() -> Inventor:
    _, players, things = _stage()
    carried = [item.guid for item in players[0].inventory]
    return Inventor((0, *(player.guid for player in players), *things, *carried), spot())


INVENTOR = _inventor()


def seeds() -> Iterator[bytes]:
    random = Random(0)
    for start in range(0, len(KINDS), 4):
        yield BREAK.join(INVENTOR.payload(kind, random) for kind in KINDS[start : start + 4])


def mutate(data: bytes, random: Random) -> bytes:
    return with_steps(data, lambda random: INVENTOR.payload(random.choice(KINDS), random), random)


def check(data: bytes) -> None:
    steps = [step for step in steps_of(data) if survives(m.CLIENT_MESSAGES, step)]
    if steps:
        stage, players, _ = _stage()
        for number, step in enumerate(steps):
            players[number % 4 == 3].connection.send_message(step, m.Queue.WEENIE)
            stage.run(0.3)
        stage.run(2.0)
