"""Turning items into bags of salvage, and pouring bags together."""

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, Skill
from portalspace.sandbox.model.catalogue import SALVAGE, UST
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.handlers import Refused, handles

_SKILL_PER_UNIT = 194


@handles(m.CreateTinkeringTool)
def _salvage(player: Player, request: m.CreateTinkeringTool) -> None:
    """As on ACE, what cannot be salvaged is skipped in silence."""
    tool = player.find(request.tool_guid)
    if tool is None or tool.template is not UST:
        raise Refused(ErrorCode.NOT_A_SALVAGE_TOOL)
    bags: list[Thing] = []
    results = []
    for guid in request.items:
        item = player.find(guid)
        if item is None or item.slot or not (item.material and item.workmanship):
            continue
        if belongings.is_on_offer(player, item):
            player.send(m.WeenieError(ErrorCode.YOU_CANNOT_SALVAGE_ITEMS_IN_TRADING))
            continue
        if item.role is Role.SALVAGE:
            _pour(bags, item, item.uses)  # ACE loses what does not fit.
        else:
            skill = player.skill(Skill.SALVAGING)
            units = (1 + int(skill * item.workmanship / _SKILL_PER_UNIT)) * item.amount
            results.append(m.SalvageResult(item.material, item.workmanship, units))
            while units:
                units -= _pour(bags, item, units)
        belongings.consume(player, item, item.amount)
    for bag in bags:
        if belongings.has_room(player, [bag]):
            belongings.receive(player, bag)
    if results:
        player.send(m.SalvageOperationsResult(Skill.SALVAGING, results=tuple(results)))


def _pour(bags: list[Thing], item: Thing, units: int) -> int:
    """Returns how many units fitted into the one bag of that material that has room."""
    bag = next((b for b in bags if b.material == item.material and b.uses < SALVAGE.uses), None)
    if bag is None:
        bags.append(bag := item.realm.make(SALVAGE))
        bag.material, bag.uses = item.material, 0
    units = min(units, SALVAGE.uses - bag.uses)
    bag.workmanship = (bag.workmanship * bag.uses + item.workmanship * units) / (bag.uses + units)
    bag.uses += units
    bag.name = f"Salvage ({bag.uses})"
    return units
