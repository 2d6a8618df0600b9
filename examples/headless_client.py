"""Logs in, looks around, walks up to someone, says hello and logs off. Read this one first."""

import trio

import portalspace
from portalspace import Client


async def main(destination: dict) -> None:
    # This returns with the character in the world, and logs off however the block is left.
    async with portalspace.connect(**destination) as client:
        await bot(client)


async def bot(client: Client) -> None:
    # Reading never waits: the client keeps its own picture of the world.
    me = client.character
    print(
        f"{me.name!r} is level {me.level}, at {client.player.position}, with {me.pyreals} pyreals"
    )

    # An action returns when the game has finished it, or raises the server's reason.
    await client.say("Hello, Dereth!")

    # Names come from the server. `!r` keeps them from driving the terminal.
    for thing in client.find(within=15):
        print(f"{client.distance_to(thing):5.1f} m  {thing.kind:<10} {thing.name!r}")

    if someone := client.nearest(kind="npc", within=30):
        await client.move_to(someone, within=2)
        appraisal = await client.appraise(someone)
        print(f"Walked up to {someone.name!r}, who is level {appraisal.properties.get('level')}")


if __name__ == "__main__":
    # The server and account of the command line, or else a sandbox.
    with portalspace.destination() as destination:
        trio.run(main, destination)
