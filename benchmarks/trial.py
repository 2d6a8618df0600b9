"""One measurement of whichever portalspace this interpreter has, printed as JSON.

Apart from the hunt and the floor, it uses only names that version 0.1.0 has too.
"""

import contextlib
import gc
import json
import random
import sys
import time
from collections.abc import Awaitable, Callable

import trio

from benchmarks import messages
from portalspace import ActionError, Client, Position, Replay, Runtime
from portalspace.runtime.garbage import rare_collections
from portalspace.sandbox import GEOMETRY
from portalspace.swarm.behaviours import find_behaviour

CAMP = 11
_SETTLING = 4.0
_HOPS = 100_000


class Hunt:
    """Each hunter fights one of the nearest monsters, or goes to a room where there may be one."""

    def __init__(self, rooms: list[Position]) -> None:
        self.kills = 0
        self._rooms, self._random = rooms, random.Random(0)

    async def __call__(self, bot: Client) -> None:
        while True:
            await bot.sleep(self._random.uniform(1, 3))
            if monsters := bot.find(kind="monster"):
                prey = self._random.choice(monsters[:3])
                await bot.go_to(prey, within=2, teleports=False)
                fight = await bot.kill(prey)
                self.kills += fight.killed
            else:
                await bot.go_to(self._random.choice(self._rooms), within=3, teleports=False)


async def crowd(
    server: str, name: str, behaviour: str, clients: int, seconds: float
) -> dict[str, float]:
    """Waits for its turn before each camp enters, before the hold and before leaving.

    So two crowds can take turns to fill whole camps, and are then measured at the same time.
    """
    bot: Callable[[Client], Awaitable[object]]
    if behaviour == "hunt":
        from portalspace.sandbox import ACADEMY
        from portalspace.sandbox.worlds import dats

        geometry, bot = (
            dats.geometry(),
            Hunt([ACADEMY[room] for room in ("rats", "pit", "drudges")]),
        )
    else:
        geometry, bot = GEOMETRY, find_behaviour(behaviour, 0)
    members: list[Client] = []
    async with Runtime(geometry=geometry) as runtime, trio.open_nursery() as nursery:
        for first in range(0, clients, CAMP):
            await _wait_for_turn()
            accounts = [f"{name}{number}" for number in range(first, first + CAMP)]
            members += (runtime.launch(server, account=a, password="practice") for a in accounts)
            for client in members[first:]:
                await client.ready()
        await _wait_for_turn()
        for client in members:
            nursery.start_soon(_keep_playing, bot, client)
        await trio.sleep(min(seconds, _SETTLING))
        began = time.process_time()
        await trio.sleep(seconds)
        figures = {
            "percent": 100 * (time.process_time() - began) / seconds / len(members),
            "lost": sum(not client.in_world for client in members),
            "kills": getattr(bot, "kills", 0),
        }
        await _wait_for_turn()
        nursery.cancel_scope.cancel()
    return figures


async def _wait_for_turn() -> None:
    gc.collect()
    print(flush=True)
    await trio.to_thread.run_sync(sys.stdin.readline)


async def _keep_playing(bot: Callable[[Client], Awaitable[object]], client: Client) -> None:
    while True:
        with contextlib.suppress(ActionError):
            await bot(client)
            return
        await trio.sleep(1)


def best_seconds(job: Callable[[], object], rounds: int) -> float:
    def seconds() -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    return min(seconds() for _ in range(rounds))


@rare_collections()
def replay(path: str) -> None:
    with Replay(path) as played:
        played.run()


def ignore_others() -> None:
    """Has every Session drop, once decoded, all news of how other bodies move."""
    from portalspace.actors.session.routes import Router
    from portalspace.net import messages as m

    carries, moves = Router.carries, (m.UpdatePosition, m.UpdateMotion, m.VectorUpdate)

    def carries_own(router: Router, message: m.ServerMessage) -> bool:
        if type(message) is m.PlayerCreate:
            router.player = message.guid
        is_anothers = type(message) in moves and message.guid != getattr(router, "player", 0)
        return not is_anothers and carries(router, message)

    Router.carries = carries_own


def main(kind: str, *arguments: str) -> object:
    match kind, arguments:
        case "floor", _:
            ignore_others()
            return main(*arguments)
        case "crowd", (server, name, behaviour, clients, seconds):
            with rare_collections():
                return trio.run(crowd, server, name, behaviour, int(clients), float(seconds))
        case "replay", (path,):
            return 1 / best_seconds(lambda: replay(path), rounds=2)
        case "messages", ():
            return _HOPS / best_seconds(lambda: trio.run(messages.on_trio_dispatcher, _HOPS), 5)
    raise SystemExit(f"there is no trial {kind} with {len(arguments)} arguments")


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
