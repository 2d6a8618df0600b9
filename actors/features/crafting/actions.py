"""Salvaging, crafting, tinkering, and moving mana between items."""

import re
from collections import Counter

import attrs

from portalspace.actors.character.arguments import (
    check_fraction,
    check_type,
    to_optional_target,
    to_target,
    to_targets,
)
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused, PartlyDone
from portalspace.actors.features.appraisal.actions import appraise
from portalspace.actors.features.crafting import recipes
from portalspace.actors.features.crafting.state import Crafted
from portalspace.actors.features.hands import HandAction, carried, player
from portalspace.actors.features.inventory.events import ItemLost
from portalspace.actors.features.inventory.possessions import inventory
from portalspace.actors.features.inventory.receiving import received
from portalspace.actors.features.reasons import last_reply, refusal
from portalspace.actors.features.using.actions import check_open
from portalspace.actors.features.using.activation import use_done
from portalspace.actors.features.using.events import Question
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, ItemType, ObjectFlag
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target

_UST = 20646
_FULL_BAG = 100
_POINTS = re.compile(r"The Mana Stone (?:gives|drains) (.+?) points of mana")
_NEEDS_NONE = ("is already full of mana", "no items equipped that need mana")


@frozen
class Salvage(HandAction[list[Entity]]):
    """Turns items into bags of salvage. Bags among them are poured into the new ones."""

    items: tuple[Target, ...] = attrs.field(converter=to_targets)
    spill: bool = attrs.field(default=False, converter=to_flag)

    def do(self, me: Context) -> Waits[list[Entity]]:
        # Bags go first: what an item yields flows over into a second bag, but a bag's does not.
        items = sorted((_salvageable(me, each) for each in self.items), key=_is_bag, reverse=True)
        if not items:
            return []
        if not self.spill:
            _check_nothing_spills(list(filter(_is_bag, items)))
        ust = next((item for item in inventory(me.world) if item.wcid == _UST), None)
        if ust is None:
            raise ActionRefused("The character has no Ust.", ErrorCode.NOT_A_SALVAGE_TOOL)

        yield from me.ask(m.CreateTinkeringTool(ust.guid, tuple(item.guid for item in items)))
        gone = {event.item.guid for event in me.replies(ItemLost)}
        made = {each.guid for each in me.replies(m.ItemServerSaysContainId)}
        kept = [item.name for item in items if item.guid not in gone]
        if len(kept) == len(items):
            raise refusal(me, "The server salvaged nothing.")
        bags = yield from received(me, made)
        if kept:
            me.partial = bags
            raise PartlyDone(f"The server did not salvage {', '.join(kept)}.")
        return bags


def _is_bag(item: Entity) -> bool:
    return item.description.item_type == ItemType.TINKERING_MATERIAL


def _salvageable(me: Context, target: Target) -> Entity:
    """ACE skips the others in silence."""
    item = carried(me, target)
    if item.wielder_guid:
        raise ActionRefused(f"{item.name} is worn or held.")
    if item.description.flags & ObjectFlag.RETAINED:
        raise ActionRefused(f"{item.name} is retained.")
    if not (item.description.material and item.description.workmanship):
        raise ActionRefused(f"{item.name} has no material to salvage.")
    return item


def _check_nothing_spills(bags: list[Entity]) -> None:
    poured: Counter[int | None] = Counter()
    for bag in bags:
        about = bag.description
        room = (about.max_structure or _FULL_BAG) - poured[about.material]
        units = about.structure or 0
        if units > room:
            raise ActionRefused(
                f"{units - room} units of {bag.name} would not fit, and would be lost. "
                "Pass spill=True to allow that."
            )
        poured[about.material] = 0 if units == room else poured[about.material] + units


@frozen
class Craft(HandAction[Crafted]):
    tool: Target = attrs.field(converter=to_target)
    target: Target = attrs.field(converter=to_target)
    min_chance: float = attrs.field(default=0.0, validator=check_fraction)

    def do(self, me: Context) -> Waits[Crafted]:
        tool = carried(me, self.tool)
        if _is_bag(tool):
            raise ActionRefused(f"{tool.name} could destroy the item: tinker with it instead.")
        return (yield from recipes.craft(me, tool, me.entity(self.target), self.min_chance))


@frozen
class Tinker(HandAction[Crafted]):
    """A failure destroys the item, so by default only a sure thing is tried."""

    bag: Target = attrs.field(converter=to_target)
    item: Target = attrs.field(converter=to_target)
    min_chance: float = attrs.field(default=1.0, validator=check_fraction)

    def do(self, me: Context) -> Waits[Crafted]:
        bag, item = carried(me, self.bag), carried(me, self.item)
        if not _is_bag(bag):
            raise ActionRefused(f"{bag.name} is no bag of salvage.")
        return (yield from recipes.craft(me, bag, item, self.min_chance))


@frozen
class ConfirmCraft(HandAction[None]):
    """A yes to the question that `use_on` drew from a recipe. It needs the hands again."""

    question: Question = attrs.field(validator=check_type)

    def do(self, me: Context) -> Waits[None]:
        check_open(me, self.question)
        yield from recipes.go_ahead(me, self.question)


@frozen
class ItemMana(Procedure[float | None]):
    """The answer names its item, so any number of these can run at once."""

    item: Target = attrs.field(converter=to_target)

    def run(self, me: Context) -> Waits[float | None]:
        item = carried(me, self.item)
        yield from me.ask(m.QueryItemMana(item.guid))
        me.requests.send(m.QueryItemMana(0))  # Otherwise ACE goes on reporting it.
        for answer in me.heard(m.QueryItemManaResponse):
            if answer.guid == item.guid:
                return answer.fraction if answer.success else None
        raise ActionRefused(f"The server cannot find {item.name}.")


@frozen
class Recharge(HandAction[int]):
    """Empties a charged mana stone into an item, or without one into all that is worn."""

    stone: Target = attrs.field(converter=to_target)
    item: Target | None = attrs.field(default=None, converter=to_optional_target)

    def do(self, me: Context) -> Waits[int]:
        target = carried(me, self.item) if self.item else player(me)
        return (yield from _use_stone(me, carried(me, self.stone), target, charged=True))


@frozen
class Drain(HandAction[int]):
    """Charges an empty mana stone from an item, which is destroyed."""

    stone: Target = attrs.field(converter=to_target)
    item: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[int]:
        stone, item = carried(me, self.stone), carried(me, self.item)
        return (yield from _use_stone(me, stone, item, charged=False))


def _use_stone(me: Context, stone: Entity, target: Entity, *, charged: bool) -> Waits[int]:
    """One request does both jobs, so the stone is appraised first: an empty one destroys."""
    if not stone.description.item_type & ItemType.MANA_STONE:
        raise ActionRefused(f"{stone.name} is no mana stone.")
    with me.preparing():
        appraisal = yield from appraise(me, stone)
    if bool(appraisal.properties.get("item_cur_mana")) != charged:
        raise ActionRefused(f"{stone.name} is {'empty' if charged else 'already charged'}.")
    me.release(stone)
    me.release(target)
    try:
        yield from use_done(me, m.UseWithTarget(stone.guid, target.guid))
    except ActionRefused:
        if not _needs_no_mana(me):
            raise
    for line in me.heard(m.SystemChat):
        if found := _POINTS.match(line.text):
            return int("0" + re.sub("[^0-9]", "", found[1])[:10])
    if not _needs_no_mana(me):
        raise last_reply(me, f"{stone.name} moved no mana.")
    return 0


def _needs_no_mana(me: Context) -> bool:
    return any(words in line.text for line in me.heard(m.SystemChat) for words in _NEEDS_NONE)
