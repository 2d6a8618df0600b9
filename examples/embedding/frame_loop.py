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
            line = f"{chat.sender} says: {chat.text}"
            print(repr(line))  # so that a stranger's text cannot drive the terminal
        # Draw client.entities here.
        time.sleep(1 / 60)

    job.result()
