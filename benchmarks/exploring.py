"""Schedules per CPU second on the races, and one whole client's simulated time against real."""

import time

import attrs

from portalspace import Client
from portalspace.actors.session.login import Login
from portalspace.hosting.assembly import Assembly
from portalspace.hosting.links.memory import MemoryLink, SandboxActor
from portalspace.runtime import SimulatedDispatcher
from portalspace.runtime.search import explore
from portalspace.sandbox import GEOMETRY, Sandbox, Settings, spot
from portalspace.testing import run_bot
from portalspace.testing.scenarios.races import RACES

SCHEDULES = 300
GAME_SECONDS = 600.0


@attrs.frozen
class Row:
    what: str
    per_cpu_second: float
    unit: str
    target: float = 500.0


async def idle(bot: Client) -> None:
    await bot.sleep(GAME_SECONDS)


async def pace(bot: Client) -> None:
    while True:
        for east in (10, -10):
            await bot.move_to(spot(east, 0))


def alone() -> float:
    """As the search runs a client: on the simulated dispatcher, with no trio."""
    dispatcher = SimulatedDispatcher()
    link = MemoryLink(SandboxActor.serve(Sandbox(Settings()), dispatcher))
    login = Login("alice", "practice")
    assembly = Assembly(
        dispatcher, geometry=GEOMETRY, tables=None, step=0.2, link=link, login=login
    )
    began = time.process_time()
    dispatcher.advance(GAME_SECONDS)
    assert assembly.outbox.snapshot.world.player is not None
    return GAME_SECONDS / (time.process_time() - began)


def measure() -> list[Row]:
    rows = []
    for name, race in RACES.items():
        report = explore(race, schedules=SCHEDULES)
        rows.append(Row(name, report.schedules / report.cpu_seconds, "schedules"))
    rows.append(Row("an idle client and the town", alone(), "game seconds"))
    for bot in (idle, pace):
        began = time.process_time()
        run_bot(bot, seconds=GAME_SECONDS)
        rate = GAME_SECONDS / (time.process_time() - began)
        rows.append(Row(f"the same under a bot, {bot.__name__}", rate, "game seconds"))
    return rows


if __name__ == "__main__":
    for row in measure():
        print(f"{row.what:32} {row.per_cpu_second:6,.0f} {row.unit} per CPU second")
