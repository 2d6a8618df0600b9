"""Prints all that the character hears, one JSON object a line. Redirect it to a file to keep it."""

import json
from datetime import UTC, datetime

import portalspace
from portalspace import Chat, Client, Disconnected


async def bot(client: Client) -> None:
    async for event in client.events(Chat, Disconnected):
        match event:
            case Chat(text=text, sender=sender, channel=channel):
                log(channel=channel, sender=sender, text=text)
            case Disconnected(error=error) if error:
                log(gap=str(error))  # the client reconnects by itself, and this loop carries on


def log(**fields: str) -> None:
    # JSON escapes line breaks and control codes, so no player can forge an entry.
    time = datetime.now(UTC).isoformat(timespec="seconds")
    print(json.dumps({"time": time, **fields}), flush=True)


async def visitor(guest: Client) -> None:
    """In the sandbox, a second player gives it something to hear."""
    listener = await guest.wait_until(lambda: guest.nearest(kind="player"))
    await guest.say("Anyone here?")
    await guest.emote("looks around")
    await guest.say_on("trade", "Selling rat tails")
    await guest.tell(listener, "I can see you")
    await guest.sleep(0.5)


if __name__ == "__main__":
    portalspace.run_script(bot, visitor=visitor)
