"""The selected thing: what is known of it, and what can be done with it."""

from portalspace.actors.entity import Entity, Kind
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.actors.features.combat.actions import Kill
from portalspace.actors.features.combat.events import HealthReported
from portalspace.actors.features.containers.actions import Close, Open
from portalspace.actors.features.fellowship.actions import Dismiss, PassLeadership, Recruit
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.inventory.actions import Drop, Equip, Give, MoveItem
from portalspace.actors.features.trade.actions import Offer, OpenTrade
from portalspace.actors.features.travel.journeys import GoTo
from portalspace.actors.features.using.actions import Use, UseOn
from portalspace.actors.features.vendors.actions import Browse, Sell
from portalspace.actors.features.vendors.state import Ware
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.net.messages import WeenieDesc
from portalspace.net.names import ObjectFlag
from portalspace.viewer.dealings import open_container, open_vendor, payment_for
from portalspace.viewer.lists import Json, button
from portalspace.world.motion.orders import Follow, Target

_MOST_BOUGHT = 10_000


def entity_of(target: Target, snapshot: Snapshot) -> Entity | None:
    entity = snapshot.world.entities.get(target.guid)
    return entity if entity and entity.incarnation == target.incarnation else None


def ware_of(target: Target, snapshot: Snapshot) -> Ware | None:
    """A vendor's wares are no entities, and the page gives them the incarnation 0."""
    vendor = None if target.incarnation else open_vendor(snapshot)
    return next((w for w in vendor[1].wares if w.guid == target.guid), None) if vendor else None


def verbs_of(
    entity: Entity, snapshot: Snapshot, other: Target | None = None, amount: int | None = None
) -> dict[str, Action]:
    """By the word on its button, with the most usual first. One with an ellipsis needs `other`."""
    it, character = Target(entity.guid, entity.incarnation), snapshot.character
    if possessions.is_carried(snapshot.world, entity):
        return _verbs_of_carried(entity, snapshot, other or it, amount)
    if entity.container_guid:
        box = open_container(snapshot)
        is_in_box = box and possessions.root_of(snapshot.world, entity).guid == box.guid
        return {"take": MoveItem(it, None)} if is_in_box else {}
    if entity.position is None or entity.guid in character.fallen:
        return {}
    usual: dict[str, Action]
    match entity.kind:
        case Kind.MONSTER:
            usual = {"attack": Kill(it)}
        case Kind.PLAYER:
            usual = {"follow": Follow(it), "trade": OpenTrade(it), **_fellow_verbs(it, snapshot)}
        case Kind.VENDOR:
            usual = {"browse": Browse(it)}
        case Kind.DOOR:
            usual = {"close" if entity.is_open else "open": Use(it)}
        case Kind.CONTAINER | Kind.CORPSE if entity.guid == character.open_container:
            usual = {"close": Close()}
        case Kind.CONTAINER | Kind.CORPSE if entity.description.flags & ObjectFlag.STUCK:
            usual = {"open": Open(it)}
        case Kind.ITEM | Kind.CONTAINER:
            usual = {"pick up": MoveItem(it, None)}
        case _:
            usual = {"use": Use(it)}
    return usual | {"go to": GoTo(it, teleports=False)}


def _fellow_verbs(player: Target, snapshot: Snapshot) -> dict[str, Action]:
    fellowship = snapshot.character.fellowship
    if fellowship and player.guid not in fellowship.members:
        return {"recruit": Recruit(player)}
    if fellowship and fellowship.leader_guid == snapshot.world.player_guid:
        return {"dismiss": Dismiss(player.guid), "make leader": PassLeadership(player.guid)}
    return {}


def _verbs_of_carried(
    item: Entity, snapshot: Snapshot, other: Target, amount: int | None
) -> dict[str, Action]:
    it, is_wearable = Target(item.guid, item.incarnation), item.description.valid_locations
    if item.wielder_guid:
        return {"unequip": MoveItem(it, None)}
    found: dict[str, Action] = {"equip": Equip(it, None)} if is_wearable else {"use": Use(it)}
    if not is_wearable:
        found["use on…"] = UseOn(it, other)
    if (vendor := open_vendor(snapshot)) and payment_for(item, vendor[1]):
        found["sell"] = Sell(vendor[0], (it,))
    if snapshot.character.trade and item.guid not in snapshot.character.trade.mine:
        found["offer"] = Offer(it)
    if box := open_container(snapshot):
        found["put away"] = MoveItem(it, Target(box.guid, box.incarnation))
    return found | {"give…": Give(it, other, amount), "drop": Drop(it, amount)}


def describe_selection(
    target: Target, snapshot: Snapshot, foe: HealthReported | None
) -> Json | None:
    """`amount` is the most that the amount box takes, and the number that it starts at."""
    about = {"guid": target.guid, "incarnation": target.incarnation}
    entity = entity_of(target, snapshot)
    if entity is None:
        ware = ware_of(target, snapshot)
        return about | _describe_ware(ware, about) if ware else None
    player, vendor = snapshot.world.player, open_vendor(snapshot)
    here, there = player and player.position, entity.position
    appraisal = snapshot.character.appraisals.get(entity.guid)
    told = appraisal.properties if appraisal else {}
    buttons = {v: button(v, "act", **about, verb=v) for v in verbs_of(entity, snapshot)}
    if vendor and "sell" in buttons:
        words = "sell all" if entity.stack_size > 1 else "sell"
        buttons["sell"]["label"] = f"{words} for {payment_for(entity, vendor[1]):,}"
    is_divisible = "drop" in buttons and entity.stack_size > 1
    return about | {
        "name": entity.name,
        "kind": entity.kind,
        "distance": round(here.distance_to(there)) if here and there and there.is_valid else None,
        "health": _health(entity, appraisal, foe),
        "description": str(
            told.get("long_desc") or told.get("short_desc") or told.get("use") or ""
        ),
        "facts": _facts(
            entity.description,
            level=told.get("level"),
            stack=entity.stack_size > 1 and entity.stack_size,
            lock=entity.is_locked and "locked",
            damage=appraisal and appraisal.weapon and appraisal.weapon.damage,
            armour=told.get("armor_level"),
        ),
        "amount": {"most": entity.stack_size, "first": entity.stack_size} if is_divisible else None,
        "buttons": list(buttons.values()),
    }


def _describe_ware(ware: Ware, about: Json) -> Json:
    return {
        "name": ware.name,
        "kind": Kind.ITEM,
        "distance": None,
        "health": None,
        "description": "",
        "facts": _facts(ware.description, price=ware.price, stock=ware.stock),
        "amount": {"most": ware.stock or _MOST_BOUGHT, "first": 1},
        "buttons": [button("buy", "act", **about, verb="buy") | {"price": ware.price}],
    }


def _facts(weenie: WeenieDesc, **facts: object) -> list[tuple[str, str]]:
    facts |= {"value": weenie.value, "burden": weenie.burden, "class": weenie.wcid}
    return [(name, str(value)) for name, value in facts.items() if value]


def _health(
    entity: Entity, appraisal: Appraisal | None, foe: HealthReported | None
) -> float | None:
    if foe and foe.guid == entity.guid and 0 <= foe.fraction <= 1:
        return foe.fraction
    creature = appraisal and appraisal.creature
    return creature.health / creature.max_health if creature and creature.max_health else None
