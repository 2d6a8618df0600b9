"""Lines as a player types them into the game's chat box, and as it shows them."""

from collections import Counter

from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.api.chat_lines import split_word
from portalspace.api.client import Client

HELP = (
    "TEXT                 say it aloud",
    "/tell NAME, TEXT     tell one player",
    "/emote TEXT          act it out",
    "/general TEXT        a channel; also trade, lfg, roleplay, society, allegiance, fellow",
    "/lifestone           recall; also /marketplace, /allegiance hometown, /house recall",
    "/where               show the position",
    "/objects, /inv       list what is in view, what is carried",
    "@COMMAND             any other is the server's",
)


async def submit(client: Client, line: str) -> list[str]:
    """Carries a line out, and returns any answer that is not the server's. Raises ActionError."""
    match split_word(line)[0].lower():
        case "":
            pass
        case "/where" | "@where":
            here = client.player.position
            return [f"{here} ({here.loc})" if here else "nowhere yet"]
        case "/objects" | "@objects":
            return [f"{client.distance_to(each):5.0f} m  {each.name}" for each in client.find()]
        case "/inv" | "@inv":
            amounts: Counter[str] = Counter()
            for item in client.carried():
                amounts[item.name] += item.stack_size or 1
            return [f"{amount:5}  {name}" for name, amount in sorted(amounts.items())]
        case _:
            await client.type_line(line)
    return []


def show(event: Chat | Notice) -> list[str]:
    """Each line starts with its channel, so that a player cannot fake a line from someone else."""
    if isinstance(event, Notice):
        return [f"[server] {line}" for line in event.text.splitlines() if line.strip()]
    return [f"[{event.channel}] {event.sender}: {event.text}"]
