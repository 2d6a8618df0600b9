"""Relays public chat between the game and an asyncio program, as a Discord bot would."""

import asyncio

import portalspace

# Tells, and the fellowship's and allegiance's channels, are private and stay in the game.
PUBLIC = {"say", "emote", "general", "trade", "lfg", "roleplay"}


async def from_game(
    chats: portalspace.EventStream[portalspace.Chat], to: asyncio.Queue[str]
) -> None:
    async for chat in chats:
        if chat.channel in PUBLIC:
            await to.put(f"{chat.sender}: {chat.text}")


async def to_game(client: portalspace.Client, lines: asyncio.Queue[str]) -> None:
    while line := await lines.get():
        await client.ready()  # posts wait out a reconnect
        try:
            await client.say(line)
        except portalspace.ActionError as error:
            print(f"{line!r} may not have been sent: {error!r}")


async def main() -> None:
    # These two queues stand for the other service's channel.
    posts: asyncio.Queue[str] = asyncio.Queue(100)
    channel: asyncio.Queue[str] = asyncio.Queue(100)

    with portalspace.destination() as there:
        async with portalspace.connect(**there) as client, asyncio.TaskGroup() as tasks:
            with client.events(portalspace.Chat) as chats:
                tasks.create_task(from_game(chats, channel))
                tasks.create_task(to_game(client, posts))

                await posts.put("Hello from asyncio")
                while not (line := await channel.get()).endswith("Hello from asyncio"):
                    print(repr(line))
                print(repr(line))
                await posts.put("")


if __name__ == "__main__":
    asyncio.run(main())
