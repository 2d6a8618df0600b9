"""Lines as a player types them into the game's chat box, and as it shows them."""

import re
from collections import Counter

from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.chat import Chat, Notice
from portalspace.api.client import Client

HELP = (
    "TEXT                 say it aloud",
    "/tell NAME, TEXT     tell one player",
    "/emote TEXT          act it out",
    "/general TEXT        a channel; also trade, lfg, roleplay, society, allegiance, fellow",
    "/lifestone           recall",
    "/where               show the position",
    "/objects, /inv       list what is in view, what is carried",
    "@COMMAND             any other is the server's",
)

_CHANNELS = {
    "cg": "general",
    "ct": "trade",
    "clfg": "lfg",
    "crp": "roleplay",
    "cs": "society",
    "a": "allegiance",
    "f": "fellow",
}
_SHORT_FORMS = {
    "s": "say",
    "t": "tell",
    "e": "emote",
    "me": "emote",
    "ls": "lifestone",
    **_CHANNELS,
}


def split_word(line: str) -> tuple[str, str]:
    word, *rest = re.split(r"\s+", line.strip(), maxsplit=1)
    return word, "".join(rest)


async def submit(client: Client, line: str) -> list[str]:
    """Carries a line out, and returns any answer that is not the server's. Raises ActionError."""
    word, text = split_word(line)
    if not word.startswith(("/", "@")):
        if word:
            await client.say(line.strip())
        return []
    name = word[1:].lower()
    match _SHORT_FORMS.get(name, name):
        case "say":
            await client.say(text)
        case "emote":
            await client.emote(text)
        case "tell":
            to, comma, words = text.partition(",")
            if not comma:
                raise ActionRefused("a tell needs a comma after the name")
            await client.tell(to.strip(), words.strip())
        case channel if channel in _CHANNELS.values():
            await client.say_on(channel, text)
        case "lifestone":
            await client.recall()
        case "where":
            here = client.player.position
            return [f"{here} ({here.loc})" if here else "nowhere yet"]
        case "objects":
            return [f"{client.distance_to(each):5.0f} m  {each.name}" for each in client.find()]
        case "inv":
            amounts: Counter[str] = Counter()
            for item in client.carried():
                amounts[item.name] += item.stack_size or 1
            return [f"{amount:5}  {name}" for name, amount in sorted(amounts.items())]
        case _:
            await client.command(line)
    return []


def show(event: Chat | Notice) -> list[str]:
    """Each line starts with a word of ours, so that nobody's text can pass for another's."""
    if isinstance(event, Notice):
        return [f"[server] {line}" for line in event.text.splitlines() if line.strip()]
    return [f"[{event.channel}] {event.sender}: {event.text}"]
