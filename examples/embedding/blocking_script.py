"""A plain script, with no async in it. The same lines work at the REPL."""

import portalspace

with portalspace.destination() as there, portalspace.connect_blocking(**there) as client:
    print(f"{client.player.name} is at {client.player.position}")
    client.say("Hello from a plain script")
    heard = client.wait_for(portalspace.Chat, lambda chat: chat.own, timeout=10)
    print(f"{heard.sender} says: {heard.text}")
