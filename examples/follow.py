"""Follows whoever says "follow" nearby, until someone nearby says "stay"."""

import trio

import portalspace
from portalspace import Chat, Client

HEEL = 2.0


async def bot(client: Client) -> None:
    async with trio.open_nursery() as nursery:
        async for chat in client.events(Chat):
            if chat.channel != "say":  # tells and channels come from anywhere in the world
                continue
            word = chat.text.strip().lower()
            # A new order ends the one under way, so there is nothing to cancel here.
            if word == "follow":
                nursery.start_soon(follow, client, chat)
            elif word == "stay":
                nursery.start_soon(stay, client)


async def follow(client: Client, leader: Chat) -> None:
    print(f"Following {leader.sender}")
    while True:
        try:
            await client.follow(leader.sender_guid, within=HEEL)
        except portalspace.NotInWorld:
            await client.ready()  # waits out a reconnect
            await client.sleep(1)  # the surroundings are still arriving
        except portalspace.ActionError as reason:
            print(f"No longer following {leader.sender}: {reason}")
            return


async def stay(client: Client) -> None:
    try:
        await client.stop()
        await client.say(f"Staying at {client.player.position}")
    except portalspace.ActionError as reason:
        print(f"Could not answer: {reason}")


async def visitor(guest: Client) -> None:
    """In the sandbox, a second player takes the bot for a run."""
    follower = await guest.wait_until(lambda: guest.nearest(kind="player"))
    await guest.say("follow")
    await guest.hold_keys(forward=1)
    await guest.sleep(2)
    await guest.stop()
    print(f"The visitor is {guest.distance_to(follower.guid):.1f} m ahead")
    await guest.wait_until(lambda: guest.distance_to(follower.guid) < 2 * HEEL, timeout=10)
    await guest.say("stay")
    answer = await guest.wait_for(Chat, lambda chat: chat.sender_guid == follower.guid, timeout=10)
    print(f"{answer.sender}: {answer.text}")


if __name__ == "__main__":
    portalspace.run_script(bot, visitor=visitor)
