"""The parts that the page's panels are made of: sections, their rows, and buttons."""

from collections.abc import Iterable
from typing import Any

from portalspace.actors.entity import Entity
from portalspace.net.messages import WeenieDesc
from portalspace.net.names import ItemType

Json = dict[str, Any]

_SORTS = {
    "weapon": ItemType.MELEE_WEAPON | ItemType.MISSILE_WEAPON,
    "armour": ItemType.ARMOR | ItemType.CLOTHING | ItemType.JEWELRY,
    "magic": ItemType.CASTER | ItemType.SPELL_COMPONENTS | ItemType.MANA_STONE | ItemType.GEM,
    "food": ItemType.FOOD,
    "money": ItemType.MONEY | ItemType.PROMISSORY_NOTE,
    "pack": ItemType.CONTAINER,
}


def section(
    title: str,
    rows: Iterable[Json] = (),
    note: str = "",
    *,
    text: str = "",
    field: str = "",
    buttons: Iterable[Json] = (),
) -> Json:
    """With a `field`, it has a box with that label, whose content its buttons send as `text`."""
    parts = {"text": text, "rows": list(rows), "field": field, "buttons": list(buttons)}
    return {"title": title, "note": note, **parts}


def row(name: str, note: str = "", *buttons: Json) -> Json:
    return {"name": name, "note": note, "buttons": buttons}


def button(label: str, do: str, **details: object) -> Json:
    """It sends this order. If the label ends in an ellipsis, the user first picks a `target`."""
    return {"label": label, "order": {"do": do, **details}}


def thing_row(guid: int, incarnation: int, weenie: WeenieDesc, note: str) -> Json:
    """A click on it selects the thing."""
    sort = next((name for name, types in _SORTS.items() if weenie.item_type & types), "other")
    return row(weenie.name, note) | {"guid": guid, "incarnation": incarnation, "sort": sort}


def item_row(item: Entity) -> Json:
    amount = f"{item.stack_size:,}" if item.stack_size > 1 else ""
    return thing_row(item.guid, item.incarnation, item.description, amount)
