"""The panel that opens by itself: for a question, a trade, a vendor's stock or an open chest."""

import math

from portalspace.actors.entity import Entity
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.trade.state import Trade
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.vendors.state import Vendor, Ware
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.net.names import ItemType
from portalspace.viewer.chat_log import wording_of
from portalspace.viewer.lists import Json, button, item_row, row, section, thing_row

_LEEWAY = 5.0
"""So many metres beyond where it can be used from, a vendor or a container counts as left."""


def open_vendor(snapshot: Snapshot) -> tuple[Entity, Vendor] | None:
    shop = snapshot.character.vendor
    seller = _at_hand(snapshot.world, shop.guid) if shop else None
    return (seller, shop) if seller and shop else None


def open_container(snapshot: Snapshot) -> Entity | None:
    return _at_hand(snapshot.world, snapshot.character.open_container or 0)


def _at_hand(world: WorldView, guid: int) -> Entity | None:
    entity = world.entities.get(guid)
    if entity is None or world.in_portal_space:
        return None
    reach = (entity.description.use_radius or 0.0) + _LEEWAY
    return entity if world.distance_to(entity.position) <= reach else None


def payment_for(item: Entity, shop: Vendor) -> int | None:
    """What the vendor pays for the whole stack, by ACE's rule. None if it does not want it."""
    weenie = item.description
    rate = 1.0 if weenie.item_type == ItemType.PROMISSORY_NOTE else shop.buy_rate
    if not (weenie.item_type & shop.item_types and weenie.value and math.isfinite(rate)):
        return None
    return max(1, math.floor(rate * weenie.value + 0.1))


def describe_dealings(snapshot: Snapshot) -> list[Json]:
    world, character = snapshot.world, snapshot.character
    sections = [_question(each) for each in character.questions]
    if character.trade:
        sections += _trade(character.trade, world)
    if vendor := open_vendor(snapshot):
        seller, shop = vendor
        purse = f"you have {character.pyreals:,} pyreals"
        note = purse if shop.currency == "pyreals" else f"prices in {shop.currency}"
        sections.append(section(seller.name, map(_ware_row, shop.wares), note))
    if box := open_container(snapshot):
        inside = map(item_row, possessions.contents(world, box.guid))
        close = button("Close", "act", guid=box.guid, incarnation=box.incarnation, verb="close")
        sections.append(section(box.name, inside, "open", buttons=[close]))
    return sections


def _question(question: Question) -> Json:
    answers = [
        button(label, "answer", question=question.key, accept=accept)
        for label, accept in (("Yes", True), ("No", False))
    ]
    return section("Question", text=wording_of(question), buttons=answers)


def _ware_row(ware: Ware) -> Json:
    stock = "" if ware.stock is None else f" · {ware.stock:,} left"
    return thing_row(ware.guid, 0, ware.description, f"{ware.price:,}{stock}")


def _trade(trade: Trade, world: WorldView) -> list[Json]:
    def offer(title: str, guids: tuple[int, ...], accepted: bool, *buttons: Json) -> Json:
        items = map(world.entities.get, guids)
        rows = [item_row(item) if item else row("Something not yet seen") for item in items]
        return section(title, rows, "accepted" if accepted else "", buttons=buttons)

    partner = world.entities.get(trade.partner_guid)
    # The order names the offer that was on show, so that no other can be accepted by it.
    accept = [] if trade.accepted else [button("Accept", "accept trade", theirs=trade.theirs)]
    name = partner.name if partner else "The partner"
    return [
        offer(f"{name} offers", trade.theirs, trade.partner_accepted),
        offer("You offer", trade.mine, trade.accepted, *accept, button("End trade", "end trade")),
    ]
