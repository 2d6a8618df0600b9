"""Recipes and tinkering. Only under harsh rules do they need training, or fail by chance."""

from collections.abc import Callable
from functools import partial

import attrs

from portalspace.net import messages as m
from portalspace.net.names import (
    CharacterOption,
    ChatType,
    CombatMode,
    ConfirmationType,
    ErrorCode,
    ItemType,
    Skill,
)
from portalspace.sandbox.model import odds
from portalspace.sandbox.model.catalogue import SALVAGE
from portalspace.sandbox.model.templates import Role, Template
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings, chat, questions
from portalspace.sandbox.play.handlers import Refused
from portalspace.sandbox.schedule import Routine

_WORKING_TIME = 1.0
_NEXT_TICK = 0.02
_MOST_TINKERS = 10
_DIFFICULTY_PER_WORKMANSHIP = 8

# For each material: what it is applied to, with which skill, and the figure that it raises.
_TINKERINGS = {
    61: (ItemType.MELEE_WEAPON, Skill.WEAPON_TINKERING, "damage", 1),
    64: (ItemType.ARMOR, Skill.ARMOR_TINKERING, "armor", 20),
    60: (
        ItemType.MELEE_WEAPON | ItemType.ARMOR | ItemType.JEWELRY,
        Skill.ITEM_TINKERING,
        "value",
        50,
    ),
}


@attrs.frozen
class _Recipe:
    skill: Skill
    difficulty: int
    finish: Callable[[bool], None]


def product_of(tool: Thing, target: Thing) -> Template | None:
    names = tool.template.name, target.template.name
    return next((each for each in tool.realm.templates.values() if each.made_from == names), None)


def work(player: Player, tool: Thing, target: Thing) -> Routine:
    """If the player is asked first, the use ends with the question, and nothing ends the rest."""
    recipe = _recipe(player, tool, target)
    chance = odds.chance(player.skill(recipe.skill), recipe.difficulty)
    if not (player.realm.settings.harsh and recipe.difficulty):
        chance = 1.0

    def finish() -> None:
        if tool.root is player and target.root is player and player.alive:
            recipe.finish(not player.fails_check() and player.realm.random.random() < chance)
        else:
            player.send(m.WeenieError(ErrorCode.YOU_DO_NOT_PASS_CRAFTING_REQUIREMENTS))

    def answered(accepted: bool) -> None:
        if not accepted:
            player.send(m.WeenieError(ErrorCode.YOU_CHICKEN_OUT))
        elif player.busy:
            player.send(m.UseDone(ErrorCode.YOURE_TOO_BUSY))
        else:
            player.occupy(2 * _NEXT_TICK)
            player.tasks.after(_NEXT_TICK, finish)

    yield player.occupy(_WORKING_TIME)
    text = f"You have a {round(100 * chance)} percent chance to succeed."
    asks = player.has_option(CharacterOption.USE_CRAFTING_CHANCE_OF_SUCCESS_DIALOG)
    if not (asks and recipe.difficulty):
        finish()
    elif questions.ask(player, ConfirmationType.CRAFT_INTERACTION, text, answered):
        player.occupy(_NEXT_TICK)
    else:
        raise Refused(code=ErrorCode.CONFIRMATION_IN_PROGRESS)


def _recipe(player: Player, tool: Thing, target: Thing) -> _Recipe:
    if player.busy:
        raise Refused(code=ErrorCode.YOURE_TOO_BUSY)
    if player.visit.combat_mode is not CombatMode.NON_COMBAT:
        raise Refused(code=ErrorCode.YOU_MUST_BE_IN_PEACE_MODE_TO_TRADE)
    belongings.require_free(player, target, to_leave=False)
    kinds, skill, figure, gain = _TINKERINGS.get(tool.material, (0, Skill.COOKING, "", 0))
    if tool is not target and (product := product_of(tool, target)):
        finish = partial(_make, player, tool, target, product)
        recipe = _Recipe(Skill.COOKING, product.difficulty, finish)
    elif tool.role is Role.SALVAGE and kinds & target.template.item_type:
        if (
            tool.uses < SALVAGE.uses
            or not target.workmanship
            or target.times_tinkered >= _MOST_TINKERS
        ):
            raise Refused(code=ErrorCode.YOU_DO_NOT_PASS_CRAFTING_REQUIREMENTS)
        difficulty = _DIFFICULTY_PER_WORKMANSHIP * target.workmanship * (1 + target.times_tinkered)
        recipe = _Recipe(
            skill, round(difficulty), partial(_tinker, player, tool, target, figure, gain)
        )
    else:
        text = f"The {tool.name} cannot be used on the {target.name}."
        raise Refused(m.SystemChat(text, ChatType.CRAFT))
    if player.realm.settings.harsh and recipe.difficulty and not player.is_trained(recipe.skill):
        raise Refused(ErrorCode.YOU_ARE_NOT_TRAINED_IN_THAT_TRADE_SKILL)
    return recipe


def _make(player: Player, tool: Thing, target: Thing, product: Template, success: bool) -> None:
    belongings.consume(player, target, 1)
    belongings.consume(player, tool, 1)
    item = player.realm.make(product)
    if success and belongings.has_room(player, [item]):
        belongings.receive(player, item)
    player.inform(f"You {'make' if success else 'spoil'} the {product.name}.", ChatType.CRAFT)


def _tinker(player: Player, bag: Thing, item: Thing, figure: str, gain: int, success: bool) -> None:
    if success:
        raised = {figure: getattr(item.template, figure) + gain}
        item.template = attrs.evolve(item.template, **raised)
        item.times_tinkered += 1
    else:
        belongings.consume(player, item, item.amount)
    belongings.consume(player, bag, 1)
    deed = "successfully applies" if success else "fails to apply"
    line = m.SystemChat(f"{player.name} {deed} the {bag.name} to {item.name}.", ChatType.CRAFT)
    player.broadcast(line, chat.EARSHOT)
