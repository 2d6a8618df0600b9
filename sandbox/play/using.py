"""Using a thing, alone or on another."""

from collections.abc import Callable

from portalspace.net import messages as m
from portalspace.net.names import (
    ChatType,
    ConfirmationType,
    ErrorCode,
    PropertyInt,
    Skill,
    TextErrorCode,
    Vital,
)
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import (
    belongings,
    books,
    chat,
    containers,
    doors,
    motions,
    questions,
    quests,
    stances,
    travel,
    vendors,
    vitals,
)
from portalspace.sandbox.play.approach import approach
from portalspace.sandbox.play.crafting import mana, recipes
from portalspace.sandbox.play.handlers import Refused, handles, require_idle, use_done
from portalspace.sandbox.schedule import Routine

_EATING_TIME = 1.0
_HEALING_TIME = 1.0
_VENDOR_TURNS = 0.1


@handles(m.UseItem, use_done)
def _use(player: Player, request: m.UseItem) -> Routine:
    """A use that finds nothing, or is interrupted on the way, still ends without an error."""
    thing = belongings.find_at_hand(player, request.guid)
    if thing is None or not (thing.placed or thing.root is player):
        raise Refused
    if thing is not player:
        belongings.require_free(player, thing, to_leave=False)
    if thing is not player.visit.container:
        yield from _go_to(player, thing)
    if use := _USES.get(thing.role):
        yield from use(player, thing) or ()
    player.send(m.UseDone())


@handles(m.UseWithTarget, use_done)
def _use_on(player: Player, request: m.UseWithTarget) -> Routine:
    tool, target = player.find(request.guid), belongings.find_at_hand(player, request.target_guid)
    if tool is None or target is None:
        raise Refused
    belongings.require_free(player, tool, to_leave=False)
    is_recipe = recipes.product_of(tool, target) is not None
    if (
        not is_recipe
        and not descriptions.TARGET_TYPES.get(tool.role, 0) & target.template.item_type
    ):
        raise Refused(f"The {tool.name} does nothing to the {target.name}.")
    yield from _go_to(player, target)
    if is_recipe or tool.role in (Role.SALVAGE, Role.INGREDIENT):
        yield from recipes.work(player, tool, target)
    elif tool.role is Role.HEALING_KIT:
        yield from _heal(player, tool, target)
    elif tool.role is Role.MANA_STONE:
        mana.use_stone(player, tool, target)
    else:
        _unlock(player, tool, target)
    player.send(m.UseDone())


def _go_to(player: Player, thing: Thing) -> Routine:
    if thing.placed and thing is not player:
        if player.busy:
            raise Refused(code=ErrorCode.YOURE_TOO_BUSY)
        if not (yield from approach(player, thing)):
            raise Refused


def _eat(player: Player, food: Thing) -> Routine:
    require_idle(player)
    motions.hold(player, motions.Pose.EATING)
    yield player.occupy(_EATING_TIME)
    if not player.alive:
        raise Refused
    motions.hold(player)
    if food.root is not player:
        raise Refused(f"The {food.name} is gone.")
    gained = vitals.change(player, Vital.STAMINA, food.template.restores)
    player.inform(f"The {food.name} is good for {gained} stamina.")
    belongings.consume(player, food, 1)


def _step_through(player: Player, portal: Thing) -> None:
    assert portal.template.destination
    if portal.template.needs and portal.template.needs not in player.quests:
        player.send(m.WeenieError(ErrorCode.YOU_MUST_COMPLETE_QUEST_TO_USE_PORTAL))
        return
    travel.teleport(player, portal.template.destination)
    player.send(m.WeenieError(ErrorCode.I_TELEPORTED))


def _attune(player: Player, stone: Thing) -> None:
    stances.make_peace(player)
    player.home = player.position
    player.inform("You will return to this life stone.", ChatType.MAGIC)
    vitals.change(player, Vital.STAMINA, -(player.stamina // 2))


def _greet(player: Player, speaker: Thing) -> None:
    if reply := quests.reply_to(player, speaker):
        quests.play(player, speaker, reply)
    elif speaker.template.lines:
        chat.tell(speaker, player, player.realm.random.choice(speaker.template.lines))


def _browse(player: Player, vendor: Thing) -> None:
    """ACE ends the use first, and shows the wares once the vendor has turned."""

    def show() -> None:
        vendors.show_wares(player, vendor)
        _greet(player, vendor)

    player.tasks.after(_VENDOR_TURNS, show)


def _ask_for_passage(player: Player, ferryman: Thing) -> None:
    def answered(accepted: bool) -> None:
        if accepted and player.alive:
            _step_through(player, ferryman)

    questions.ask(player, ConfirmationType.YES_NO, ferryman.template.lines[0], answered)


def _heal(player: Player, kit: Thing, patient: Thing) -> Routine:
    if not player.is_trained(Skill.HEALING):
        raise Refused(code=ErrorCode.YOU_ARENT_TRAINED_IN_HEALING)
    if player.busy:
        raise Refused(code=ErrorCode.YOURE_TOO_BUSY)
    if not isinstance(patient, Player):
        raise Refused(code=ErrorCode.YOU_CANT_HEAL_THAT)
    if patient.health == patient.max_health:
        raise Refused(m.WeenieErrorWithString(TextErrorCode.X_IS_AT_FULL_HEALTH, patient.name))
    yield player.occupy(_HEALING_TIME)
    if kit.root is not player or not patient.alive:
        raise Refused
    whom = "yourself" if patient is player else patient.name
    if player.fails_check():
        player.inform(f"You fail to heal {whom}.")
    else:
        points = vitals.change(patient, Vital.HEALTH, kit.template.restores)
        player.inform(f"You treat {whom}, for {points} health.")
        if patient is not player:
            patient.inform(f"{player.name} treats you, for {points} health.")
    _wear_out(player, kit)


def _unlock(player: Player, key: Thing, lock: Thing) -> None:
    if key.root is not player:
        raise Refused
    if not lock.template.locked:
        raise Refused(code=ErrorCode.YOU_CANNOT_LOCK_OR_UNLOCK_THAT)
    if not lock.locked:
        raise Refused(code=ErrorCode.LOCK_ALREADY_UNLOCKED)
    if key.role is Role.KEY and key.template.key_code != lock.template.key_code:
        raise Refused(code=ErrorCode.KEY_DOESNT_FIT_THIS_LOCK)
    if not player.fails_check():
        containers.set_lock(lock, locked=False)
        player.inform(f"The {key.name} turns in the {lock.name}.")
    elif key.role is Role.LOCKPICK:
        player.inform("You have failed to pick the lock.  It is still locked.  ")
    else:
        player.inform(f"The {lock.name} is still locked.\n")
    _wear_out(player, key)


def _wear_out(player: Player, tool: Thing) -> None:
    tool.uses -= 1
    player.send(descriptions.public_int(tool, PropertyInt.STRUCTURE, tool.uses))
    if not tool.uses:
        belongings.consume(player, tool, 1)


_USES: dict[Role, Callable[[Player, Thing], Routine | None]] = {
    Role.FOOD: _eat,
    Role.BOOK: books.show,
    Role.CHEST: containers.toggle,
    Role.CORPSE: containers.toggle,
    Role.DOOR: doors.toggle,
    Role.PORTAL: _step_through,
    Role.LIFESTONE: _attune,
    Role.TOWNSFOLK: _greet,
    Role.COLLECTOR: _greet,
    Role.VENDOR: _browse,
    Role.FERRYMAN: _ask_for_passage,
}
