"""Earning experience and levels, and spending them. As on ACE, most refusals are silent."""

from portalspace.net import messages as m
from portalspace.net.names import (
    Advancement,
    Attribute,
    ChatType,
    PropertyInt,
    PropertyInt64,
    Vital,
)
from portalspace.sandbox.model import descriptions, sheet
from portalspace.sandbox.model.tables import EXPERIENCE, TABLES
from portalspace.sandbox.model.things import VITALS, Player
from portalspace.sandbox.play import vitals
from portalspace.sandbox.play.handlers import handles
from portalspace.world.rules.experience import Ladder

_RAISE_SOUND = 0x8B
_FOLLOWING = {Attribute.ENDURANCE: Vital.MAX_HEALTH, Attribute.SELF: Vital.MAX_MANA}


def earn(player: Player, experience: int) -> None:
    experience = min(experience, EXPERIENCE.level.room(player.experience))
    player.experience += experience
    player.unspent += experience
    _report(player, PropertyInt64.TOTAL_EXPERIENCE, player.experience)
    _report(player, PropertyInt64.AVAILABLE_EXPERIENCE, player.unspent)
    level = EXPERIENCE.level.rank(player.experience)
    if level > player.level:
        granted, player.level = EXPERIENCE.credits_between(player.level, level), level
        player.send(descriptions.private_int(player, PropertyInt.LEVEL, level))
        for vital in VITALS:
            vitals.change(player, vital, player.maximum(vital))
        player.inform(f"You are now level {level}!", ChatType.ADVANCEMENT)
        change_credits(player, granted)


def change_credits(player: Player, amount: int) -> None:
    player.credits += amount
    key = PropertyInt.AVAILABLE_SKILL_CREDITS
    player.send(descriptions.private_int(player, key, player.credits))


@handles(m.RaiseAttribute)
def _raise_attribute(player: Player, request: m.RaiseAttribute) -> None:
    if request.attribute not in player.attributes or request.experience > player.unspent:
        return
    key = Attribute(request.attribute)
    gained = _spend(player, ("attribute", key), EXPERIENCE.attribute, request.experience)
    if gained is None:
        player.inform(f"Your attempt to raise {key.name.title()} has failed.")
        return
    player.attributes[key] += gained
    count, record = player.count_change("attribute", key), sheet.attribute(player, key)
    player.send(m.PrivateUpdateAttribute(seq=count, key=key, value=record))
    if gained:
        _celebrate(player, key.name.title(), player.attributes[key])
        if key in _FOLLOWING:
            _report_vital(player, _FOLLOWING[key])
        vitals.recover(player)


@handles(m.RaiseVital)
def _raise_vital(player: Player, request: m.RaiseVital) -> None:
    if request.vital not in TABLES.vitals:
        return
    key, level = Vital(request.vital), Vital(request.vital + 1)
    if request.experience > player.unspent:
        player.inform(f"Your attempt to raise Maximum {level.name.title()} has failed.")
        return
    gained = _spend(player, ("vital", key), EXPERIENCE.vital, request.experience)
    if gained is not None:
        _report_vital(player, key)
    if gained:
        _celebrate(player, f"Maximum {level.name.title()}", player.maximum(level))
        vitals.recover(player)


@handles(m.RaiseSkill)
def _raise_skill(player: Player, request: m.RaiseSkill) -> None:
    key = request.skill
    ladder = EXPERIENCE.of_skill(player.skills[key]) if key in TABLES.skills else None
    if ladder is None or request.experience > player.unspent:
        return
    gained = _spend(player, ("skill", key), ladder, request.experience)
    if gained is not None:
        player.ranks[key] = ladder.rank(player.spent["skill", key])
        _report_skill(player, key)
    if gained:
        _celebrate(player, f"{TABLES.skills[key].name} skill", player.base_skill(key))


@handles(m.TrainSkill)
def _train(player: Player, request: m.TrainSkill) -> None:
    rule = TABLES.skills.get(request.skill)
    if rule is None or not rule.price.train == request.credits <= player.credits:
        return
    if player.is_trained(rule.id):
        player.inform(f"Failed to train {rule.name}!", ChatType.ADVANCEMENT)
        return
    player.skills[rule.id] = Advancement.TRAINED
    _report_skill(player, rule.id)
    change_credits(player, -request.credits)
    player.inform(f"{rule.name} trained.", ChatType.ADVANCEMENT)


def _spend(player: Player, what: tuple[str, int], ladder: Ladder, amount: int) -> int | None:
    """Returns the ranks gained, or None if the amount goes past the last."""
    before = player.spent[what]
    if not ladder.room(before) or amount > ladder.room(before):
        return None
    player.spent[what] += amount
    player.unspent -= amount
    _report(player, PropertyInt64.AVAILABLE_EXPERIENCE, player.unspent)
    return ladder.rank(before + amount) - ladder.rank(before)


def _report(player: Player, key: PropertyInt64, value: int) -> None:
    count = player.count_change("int64", key)
    player.send(m.PrivateUpdatePropertyInt64(seq=count, key=key, value=value))


def _report_vital(player: Player, key: Vital) -> None:
    count, record = player.count_change("vital", key), sheet.vital(player, Vital(key + 1))
    player.send(m.PrivateUpdateVital(seq=count, key=key, value=record))


def _report_skill(player: Player, key: int) -> None:
    count = player.count_change("skill", key)
    player.send(m.PrivateUpdateSkill(seq=count, key=key, value=sheet.skill(player, key)))


def _celebrate(player: Player, name: str, value: int) -> None:
    player.send(m.Sound(player.guid, _RAISE_SOUND))
    player.inform(f"Your base {name} is now {value}!", ChatType.ADVANCEMENT)
