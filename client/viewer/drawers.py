"""The panels that the user opens, one at a time. Only the open one is worked out."""

import math
from collections.abc import Callable

from portalspace.actors.errors import ConfigError
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.state import CharacterState
from portalspace.viewer.lists import Json, button, item_row, row, section
from portalspace.viewer.shown_session import ShownSession

_TRAINED = "trained", "specialized"


def _pack(session: ShownSession) -> list[Json]:
    world, character = session.state.snapshot.world, session.state.snapshot.character
    packed = []
    for item in sorted(possessions.contents(world, world.player_guid), key=possessions.is_pack):
        packed.append(item_row(item))
        if possessions.is_pack(item):
            inside = possessions.contents(world, item.guid)
            packed += [item_row(each) | {"nested": True} for each in inside]
    return [
        section("Equipped", map(item_row, possessions.equipment(world))),
        section("Pack", packed, f"{character.pyreals:,} pyreals · burden {character.burden:.0%}"),
    ]


def _spells(session: ShownSession) -> list[Json]:
    character, now = session.state.snapshot.character, session.client.now
    book = sorted((_spell(character, each) for each in character.spells), key=lambda e: e["name"])
    active = [
        row(each.name or f"Spell {each.spell}", _duration(each.expires_at - now))
        for each in character.enchantments
        if not each.is_cooldown
    ]
    return [section("Spell book", book), section("Enchantments", active)]


def _spell(character: CharacterState, number: int) -> Json:
    tables = character.sheet.tables
    spell = tables.spells.get(number) if tables else None
    cast, cast_on = (button(label, "cast", spell=number) for label in ("Cast", "Cast on…"))
    if spell is None:
        return row(f"Spell {number}", "", cast, cast_on)
    return row(spell.name, f"{spell.mana} mana", cast_on if spell.needs_target else cast)


def _skills(session: ShownSession) -> list[Json]:
    character = session.state.snapshot.character
    vitals = {"health": character.health, "stamina": character.stamina, "mana": character.mana}
    skills = sorted(character.skills.items())
    groups: dict[str, list[tuple[str, int | None]]] = {
        "Attributes": [(name, each.current) for name, each in character.attributes.items()],
        "Vitals": [(name, each.maximum) for name, each in vitals.items()],
        "Skills": [(name, e.current) for name, e in skills if e.training in _TRAINED],
        "Untrained": [(name, e.current) for name, e in skills if e.training not in _TRAINED],
    }
    funds = f"{character.unspent_experience:,} experience and {character.skill_credits} credits"
    can_price = _has_prices(character)
    lack = "" if can_price else " The prices of ranks need the game's DAT files."
    sections = [section("To spend", text=f"{funds}.{lack}")]
    for title, traits in groups.items():
        rows = []
        for name, value in traits:
            buttons = _purchases(character, name, title != "Untrained") if can_price else []
            rows.append(row(name.replace("_", " ").capitalize(), str(value or ""), *buttons))
        sections.append(section(title, rows))
    return sections


def _has_prices(character: CharacterState) -> bool:
    try:
        character.cost_of("strength")
    except ConfigError:
        return False
    return True


def _purchases(character: CharacterState, name: str, is_trained: bool) -> list[Json]:
    """The order is refused, with the reason, if the character cannot afford it."""
    if is_trained:
        cost = character.cost_of(name)
        return [] if cost is None else [button(f"+1 for {cost:,}", "improve", name=name)]
    price = character.credits_to_train(name)
    return [] if price is None else [button(f"Train for {price}", "train", name=name)]


def _fellowship(session: ShownSession) -> list[Json]:
    snapshot = session.state.snapshot
    if (fellowship := snapshot.character.fellowship) is None:
        found = button("Create", "create fellowship")
        return [section("Fellowship", text="You are in none.", field="Name", buttons=[found])]
    rows = [
        row(each.name, "leader · " * (guid == fellowship.leader_guid) + f"level {each.level}")
        for guid, each in fellowship.members.items()
    ]
    buttons = [button("Leave", "quit fellowship", disband=False)]
    if fellowship.leader_guid == snapshot.world.player_guid:
        buttons.append(button("Disband", "quit fellowship", disband=True))
    note = "shares experience" if fellowship.shares_experience else ""
    hint = "Select a player on the map to recruit or dismiss them."
    return [section(fellowship.name, rows, note, text=hint, buttons=buttons)]


def _bot(session: ShownSession) -> list[Json]:
    client, state = session.client, session.state
    doing = [
        row(each.what, _duration(client.now - each.since)) | {"detail": each.why}
        for each in client.activities
    ]
    actions = [
        row(" · ".join((each.action, *each.targets)), f"{each.state} · {_duration(each.age)}")
        for each in state.actions
    ]
    sections = [section("Doing", doing), section("Actions", actions)]
    if route := state.snapshot.character.route:
        doors = len({door for waypoint in route.waypoints for door in waypoint.doors})
        figures = {
            "Metres": round(route.length),
            "Legs": len(route.waypoints) - 1,
            "Shut doors": doors,
            "Jumps": sum(waypoint.jump is not None for waypoint in route.waypoints),
        }
        sections.append(section("Route ahead", (row(n, f"{v:,}") for n, v in figures.items() if v)))
    return sections


def _duration(seconds: float) -> str:
    if not math.isfinite(seconds):
        return ""
    return f"{max(seconds, 0):.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


DRAWERS: dict[str, Callable[[ShownSession], list[Json]]] = {
    "pack": _pack,
    "spells": _spells,
    "skills": _skills,
    "fellowship": _fellowship,
    "bot": _bot,
}
