import contextlib

import trio

from portalspace import kit


@contextlib.asynccontextmanager
async def playing(client, *parts):
    """Runs the parts for the block. The list that it gives has each chore as it is begun."""
    begun = []

    class Noting(kit.Part):
        def chore(self, client):
            if arbiter.doing and begun[-1:] != [arbiter.doing.what]:
                begun.append(arbiter.doing.what)

    arbiter = kit.Arbiter(Noting(), *parts)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(arbiter.run, client)
        yield begun
        nursery.cancel_scope.cancel()


def count(sim, name, who="Alice"):
    return sum(item.amount for item in sim.server.inventory_of(who) if item.name == name)


def worn(sim):
    return {item.name for item in sim.server.inventory_of("Alice") if item.slot}
