"""A game's own frame loop turns the client, which starts no thread."""

import time

import portalspace


async def play(client: portalspace.Client) -> None:
    await client.ready()
    await client.say("Hello from a frame loop")


with portalspace.destination() as there, portalspace.Runtime("manual") as runtime:
    client = runtime.launch(**there)
    chats = client.events(portalspace.Chat)
    job = runtime.start(play(client))

    while not job.done:
        runtime.pump()
        while chat := chats.poll():
            print(f"{chat.sender} says: {chat.text}")
        # Draw client.entities here.
        time.sleep(1 / 60)

    job.result()
