"""What the page asks of the character, as the actions that every other host uses."""

import contextlib
from typing import Any

from portalspace.actors.errors import ActionRefused, TargetGone
from portalspace.actors.features.crafting.actions import ConfirmCraft
from portalspace.actors.features.fellowship.actions import CreateFellowship, QuitFellowship
from portalspace.actors.features.magic.actions import Cast
from portalspace.actors.features.sheet.actions import Improve, Train
from portalspace.actors.features.trade.actions import AcceptTrade, CloseTrade
from portalspace.actors.features.travel.journeys import GoTo
from portalspace.actors.features.using.actions import Confirm
from portalspace.actors.features.vendors.actions import Buy
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.snapshot import Snapshot
from portalspace.api.chat_lines import action_of_line
from portalspace.viewer.dealings import open_vendor
from portalspace.viewer.places import BadMessage, position_of
from portalspace.viewer.selection import entity_of, verbs_of, ware_of
from portalspace.world.geometry import Geometry
from portalspace.world.motion.orders import HoldKeys, Jump, Stop, Target


def action_of(message: dict[str, Any], snapshot: Snapshot, geometry: Geometry) -> Action:
    """Raises BadMessage, or an ActionError to show to the user."""
    other = None if message.get("target") is None else target_of(message["target"])
    match message:
        case {"do": "walk"}:
            return GoTo(position_of(message, geometry), teleports=False)
        case {
            "do": "keys",
            "forward": -1 | 0 | 1 as forward,
            "sidestep": -1 | 0 | 1 as sidestep,
            "turn": -1 | 0 | 1 as turn,
            "run": bool(run),
        }:
            return HoldKeys(int(forward), int(sidestep), int(turn), run)
        case {"do": "jump"}:
            return Jump()
        case {"do": "halt"}:
            return Stop()
        case {"do": "chat", "text": str(text)}:
            return action_of_line(text)
        case {"do": "act", "verb": str() | None as verb}:
            return _act_on(target_of(message), verb, snapshot, other, _amount_of(message))
        case {"do": "cast", "spell": int(spell)}:
            return Cast(spell, other)
        case {"do": "improve" | "train" as do, "name": str(name)}:
            with contextlib.suppress(ValueError):  # there is no such name
                return Improve(name) if do == "improve" else Train(name)
        case {"do": "answer", "question": list(key), "accept": bool(accept)}:
            return _answer(tuple(key), accept, snapshot)
        case {"do": "accept trade", "theirs": list(guids)} if all(map(_is_guid, guids)):
            return AcceptTrade(tuple(guids))
        case {"do": "end trade"}:
            return CloseTrade()
        case {"do": "create fellowship", "text": str(name)}:
            if not name.strip():
                raise ActionRefused("A fellowship needs a name.")
            return CreateFellowship(name.strip())
        case {"do": "quit fellowship", "disband": bool(disband)}:
            return QuitFellowship(disband)
    raise BadMessage


def target_of(thing: object) -> Target:
    match thing:
        case {"guid": int(guid), "incarnation": int(incarnation)} if _is_guid(guid):
            return Target(guid, incarnation)
    raise BadMessage


def _is_guid(number: object) -> bool:
    return type(number) is int and 0 <= number < 2**32


def _amount_of(message: dict[str, Any]) -> int | None:
    amount = message.get("amount")
    if amount is None or (isinstance(amount, int) and 0 < amount < 2**31):
        return amount
    raise BadMessage


def _act_on(
    target: Target, verb: str | None, snapshot: Snapshot, other: Target | None, amount: int | None
) -> Action:
    entity = entity_of(target, snapshot)
    if entity is None:
        if (vendor := open_vendor(snapshot)) and ware_of(target, snapshot):
            return Buy(vendor[0], target.guid, amount or 1)
        raise TargetGone("It is no longer there.")
    possible = verbs_of(entity, snapshot, other, amount)
    verb = verb or next(iter(possible), "")
    if verb in possible and (other or not verb.endswith("…")):
        return possible[verb]
    raise ActionRefused(f"That cannot be done with {entity.name}.")


def _answer(key: tuple[object, ...], accept: bool, snapshot: Snapshot) -> Action:
    for question in snapshot.character.questions:
        if question.key == key:
            is_craft = accept and question.kind == "craft_interaction"
            return ConfirmCraft(question) if is_craft else Confirm(question, accept)
    raise ActionRefused("The question is no longer open.")
