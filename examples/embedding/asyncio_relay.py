"""Relays chat between the game and an asyncio program, as a Discord bot would."""

import asyncio

import portalspace


async def from_game(
    chats: portalspace.EventStream[portalspace.Chat], to: asyncio.Queue[str]
) -> None:
    async for chat in chats:
        await to.put(f"{chat.sender}: {chat.text}")


async def to_game(client: portalspace.Client, lines: asyncio.Queue[str]) -> None:
    while line := await lines.get():
        try:
            await client.say(line)
        except portalspace.ActionError as error:
            print(f"not sent: {error}")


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
                    print(line)
                print(line)
                await posts.put("")


asyncio.run(main())
