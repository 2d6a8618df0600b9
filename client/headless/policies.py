"""The five behaviours that a config can name. All but the first are checks of a server."""

import logging

import trio

from portalspace.actors.errors import ActionRefused, RuntimeFailure
from portalspace.actors.events.entities import Arrived
from portalspace.api.client import Bot, Client
from portalspace.world.position import Position

logger = logging.getLogger("portalspace.headless")


IDLE = "idle"

_AERLINTHE = "0x09040008 11.4 188.6 87.705 1 0 0 0"
_CAUL = "0xC95B0001 14.8 0.3 12.005 1 0 0 0"
_RYNTHID = "0xF6820033 145.7 49.855 58.010 1 0 0 0"
_TELEPORT_TIMEOUT = 60.0
_TAKE_OFF_TIMEOUT = 3.0


async def idle(client: Client) -> None:
    await trio.sleep_forever()


async def lifecycle_smoke(client: Client) -> None:
    await client.say("[portalspace lifecycle check]")
    await client.recall()
    await client.reconnect()


async def portal_route_smoke(client: Client) -> None:
    for place in _AERLINTHE, _CAUL, _RYNTHID:
        await _teleport(client, place)
        await _run_a_corner(client)
    await client.recall()
    await _run_a_corner(client)


async def observer_movement(client: Client) -> None:
    await _teleport(client, _RYNTHID)
    await client.say("[portalspace observer active]")
    while True:
        await _hold(client, 1.25, turn=1)
        await _hold(client, 4.0, forward=1)


async def jump_probe(client: Client) -> None:
    async with trio.open_nursery() as nursery:
        nursery.start_soon(client.jump, 0.6)
        await client.wait_until(lambda: client.player.velocity.z > 0, timeout=_TAKE_OFF_TIMEOUT)
        logger.info("left the ground")
        try:
            await client.jump()
        except ActionRefused as refusal:
            logger.info("could not jump again: %s", refusal)
        else:
            raise RuntimeFailure("a second jump was allowed in mid-air")
    logger.info("landed")


async def _teleport(client: Client, place: str) -> None:
    await client.command(f"@teleloc {place}")
    arrival = await client.wait_for(Arrived, timeout=_TELEPORT_TIMEOUT)
    there, wanted = arrival.entity.position, Position.parse(place)
    if there is None or there.cell != wanted.cell:
        raise RuntimeFailure(
            f"a teleport to cell 0x{wanted.cell:08X} ended at {there and there.loc}"
        )


async def _run_a_corner(client: Client) -> None:
    await _hold(client, 4.0, forward=1)
    await _hold(client, 2.0, turn=1)
    await _hold(client, 4.0, forward=1)
    await client.stop()


async def _hold(client: Client, seconds: float, *, forward: int = 0, turn: int = 0) -> None:
    await client.hold_keys(forward=forward, turn=turn)
    await client.sleep(seconds)


POLICIES: dict[str, Bot] = {
    IDLE: idle,
    "lifecycle-smoke": lifecycle_smoke,
    "portal-route-smoke": portal_route_smoke,
    "observer-movement": observer_movement,
    "jump-probe": jump_probe,
}
