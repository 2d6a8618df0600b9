"""What can be done with a thing, and how the selection and the inventory describe it."""

from typing import Any

from portalspace.actors.entity import Entity, Kind
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.actors.features.combat.actions import Kill
from portalspace.actors.features.combat.events import HealthReported
from portalspace.actors.features.containers.actions import Close, Open
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.inventory.actions import Drop, Equip, MoveItem
from portalspace.actors.features.using.actions import Use
from portalspace.actors.features.vendors.actions import Browse, Sell
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.net.messages import WeenieDesc
from portalspace.net.names import ItemType, ObjectFlag
from portalspace.world.motion.orders import Follow, MoveTo, Target

Json = dict[str, Any]

_SORTS = {
    "weapon": ItemType.MELEE_WEAPON | ItemType.MISSILE_WEAPON,
    "armour": ItemType.ARMOR | ItemType.CLOTHING | ItemType.JEWELRY,
    "magic": ItemType.CASTER | ItemType.SPELL_COMPONENTS | ItemType.MANA_STONE | ItemType.GEM,
    "food": ItemType.FOOD,
    "money": ItemType.MONEY | ItemType.PROMISSORY_NOTE,
    "pack": ItemType.CONTAINER,
}


def entity_of(target: Target, snapshot: Snapshot) -> Entity | None:
    entity = snapshot.world.entities.get(target.guid)
    return entity if entity and entity.incarnation == target.incarnation else None


def offers(entity: Entity, snapshot: Snapshot) -> dict[str, Action]:
    """By the word on its button, with the most usual first."""
    it = Target(entity.guid, entity.incarnation)
    if possessions.is_carried(snapshot.world, entity):
        return _offers_for_carried(entity, it, snapshot)
    if entity.container_guid:
        return {"take": MoveItem(it, None)}
    if entity.position is None or entity.guid in snapshot.character.fallen:
        return {}
    usual: dict[str, Action]
    match entity.kind:
        case Kind.MONSTER:
            usual = {"attack": Kill(it)}
        case Kind.PLAYER:
            usual = {"follow": Follow(it)}
        case Kind.VENDOR:
            usual = {"browse": Browse(it)}
        case Kind.CONTAINER | Kind.CORPSE if entity.guid == snapshot.character.open_container:
            usual = {"close": Close()}
        case Kind.CONTAINER | Kind.CORPSE if entity.description.flags & ObjectFlag.STUCK:
            usual = {"open": Open(it)}
        case Kind.ITEM | Kind.CONTAINER:
            usual = {"pick up": MoveItem(it, None)}
        case _:
            usual = {"use": Use(it)}
    return usual | {"go to": MoveTo(it)}


def _offers_for_carried(item: Entity, it: Target, snapshot: Snapshot) -> dict[str, Action]:
    if item.wielder_guid:
        return {"unequip": MoveItem(it, None)}
    is_wearable, vendor = item.description.valid_locations, snapshot.character.vendor
    found: dict[str, Action] = {"equip": Equip(it, None)} if is_wearable else {"use": Use(it)}
    if vendor and (buyer := snapshot.world.entities.get(vendor.guid)):
        found["sell"] = Sell(Target(buyer.guid, buyer.incarnation), (it,))
    return found | {"drop": Drop(it, None)}


def describe_selection(
    target: Target, snapshot: Snapshot, foe: HealthReported | None
) -> Json | None:
    entity, player = entity_of(target, snapshot), snapshot.world.player
    if entity is None:
        return None
    here, there = player and player.position, entity.position
    appraisal = snapshot.character.appraisals.get(entity.guid)
    told = appraisal.properties if appraisal else {}
    facts = {
        "level": told.get("level"),
        "amount": entity.stack_size if entity.stack_size > 1 else None,
        "value": entity.description.value,
        "burden": entity.description.burden,
        "damage": appraisal.weapon.damage if appraisal and appraisal.weapon else None,
        "armour": told.get("armor_level"),
        "class": entity.wcid,
    }
    return {
        "guid": entity.guid,
        "incarnation": entity.incarnation,
        "name": entity.name,
        "kind": entity.kind,
        "distance": round(here.distance_to(there)) if here and there and there.is_valid else None,
        "health": _health(entity, appraisal, foe),
        "description": str(
            told.get("long_desc") or told.get("short_desc") or told.get("use") or ""
        ),
        "facts": [(name, str(value)) for name, value in facts.items() if value],
        "verbs": list(offers(entity, snapshot)),
    }


def _health(
    entity: Entity, appraisal: Appraisal | None, foe: HealthReported | None
) -> float | None:
    if foe and foe.guid == entity.guid and 0 <= foe.fraction <= 1:
        return foe.fraction
    creature = appraisal and appraisal.creature
    return creature.health / creature.max_health if creature and creature.max_health else None


def describe_inventory(snapshot: Snapshot) -> list[Json]:
    """Shelves: whatever is open, then what is worn and what is packed."""
    world, character = snapshot.world, snapshot.character
    if world.player is None:
        return []
    shelves = []
    if vendor := character.vendor:
        wares = [_item(w.guid, 0, w.description, f"{w.price:,}") for w in vendor.wares]
        shelves.append(_shelf("For sale", vendor.currency, wares))
    if box := world.entities.get(character.open_container or 0):
        inside = [_row(item) for item in possessions.contents(world, box.guid)]
        shelves.append(_shelf(box.name, "open", inside))
    packed = []
    for item in sorted(possessions.contents(world, world.player_guid), key=possessions.is_pack):
        packed.append(_row(item))
        if possessions.is_pack(item):
            packed += [_row(each, nested=True) for each in possessions.contents(world, item.guid)]
    return [
        *shelves,
        _shelf("Equipped", "", [_row(item) for item in possessions.equipment(world)]),
        _shelf("Pack", f"burden {character.burden:.0%}", packed),
    ]


def _shelf(title: str, note: str, rows: list[Json]) -> Json:
    return {"title": title, "note": note, "items": rows}


def _row(item: Entity, nested: bool = False) -> Json:
    amount = f"{item.stack_size:,}" if item.stack_size > 1 else ""
    return _item(item.guid, item.incarnation, item.description, amount) | {"nested": nested}


def _item(guid: int, incarnation: int, weenie: WeenieDesc, note: str) -> Json:
    sort = next((name for name, types in _SORTS.items() if weenie.item_type & types), "other")
    return {
        "guid": guid,
        "incarnation": incarnation,
        "name": weenie.name,
        "sort": sort,
        "note": note,
    }
