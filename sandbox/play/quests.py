"""An NPC's replies, and the quest flags that they test and set."""

from portalspace.sandbox.model.templates import Reply
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings, chat, sheet
from portalspace.sandbox.schedule import Routine

_REPLY_TIME = 0.5


def reply_to(player: Player, npc: Thing, item: Thing | None = None) -> Reply | None:
    """Its reply to being handed the item, or without one to being used."""
    offered = item.template.name.lower() if item else ""
    for reply in npc.template.replies:
        is_ready = not reply.needs or reply.needs in player.quests
        if reply.wants.lower() == offered and is_ready and reply.unless not in player.quests:
            return reply
    return None


def play(player: Player, npc: Thing, reply: Reply) -> None:
    if reply.sets:
        player.quests.add(reply.sets)
    player.tasks.start(_play(player, npc, reply))


def _play(player: Player, npc: Thing, reply: Reply) -> Routine:
    """As on ACE, the script runs on after the request has been answered."""
    realm = player.realm
    yield _REPLY_TIME
    if reply.says:
        chat.tell(npc, player, reply.says)
    for name, amount in reply.gives.items():
        gift = realm.make(realm.templates[name.lower()], amount)
        if belongings.can_take(player, [gift]):
            belongings.receive(player, gift)
            player.inform(f"{npc.name} gives you {counted(gift, amount)}.")
    if reply.experience:
        sheet.earn(player, reply.experience)


def counted(item: Thing, amount: int) -> str:
    return item.name if amount == 1 else f"{amount:,} {item.name}s"
