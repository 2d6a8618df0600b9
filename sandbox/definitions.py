"""A script's own things and spells, each made by changing one that the sandbox has."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from portalspace.net import messages as m
from portalspace.sandbox.model.spells import Spell
from portalspace.sandbox.model.templates import Reply, Role, Template
from portalspace.sandbox.model.things import Realm
from portalspace.world.position import Position

_FIRST_WCID = 100_000
_SHORT, _LONG = 2**16 - 1, 2**31 - 1

# The least and the most of each figure. An int is wanted where both are ints.
_FIGURES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("value", "burden", "uses", "mana", "material"), (0, _SHORT)),
    **dict.fromkeys(("damage", "armor", "restores", "wield_level"), (0, _SHORT)),
    **dict.fromkeys(("deception", "difficulty"), (0, _SHORT)),
    **dict.fromkeys(("max_stack", "level"), (1, 25_000)),
    **dict.fromkeys(("mana_rate", "roams", "attacks_within"), (0.0, 100.0)),
    "workmanship": (0.0, 10.0),
    "health": (1, _LONG),
    "wcid": (1, _LONG),
}
_SPELL_FIGURES = {"id": (1, 0x7FFF), "amount": (0, _SHORT), "mana": (0, _SHORT), "power": (1, 999)}


def define(realm: Realm, name: str, like: str, traits: Mapping[str, Any]) -> int:
    """Returns the new class id or spell number."""
    spells = {spell.name.lower(): spell for spell in realm.spells.values()}
    if not _text("name", name).strip() or name.lower() in {*realm.templates, *spells}:
        raise ValueError(f"the name {name!r} is empty or taken")
    if like.lower() in spells:
        return _define_spell(realm, name, spells[like.lower()], traits)
    base = template_named(realm, like)
    changes = {trait: _checked(realm, base, trait, value) for trait, value in traits.items()}
    changes.setdefault("wcid", _FIRST_WCID + len(realm.templates))
    if any(other.wcid == changes["wcid"] for other in realm.templates.values()):
        raise ValueError(f"the wcid {changes['wcid']} is taken")
    template = attrs.evolve(base, **{"name": name, "made_from": (), **changes})
    if template.value * template.max_stack > _LONG:
        raise ValueError(f"a full stack of {name} would be worth more than {_LONG}")
    realm.templates[name.lower()] = template
    return template.wcid


def template_named(realm: Realm, name: str, amount: int = 1) -> Template:
    template = realm.templates.get(name.lower())
    if template is None:
        known = ", ".join(each.name for each in realm.templates.values())
        raise LookupError(f"there is no template {name!r}; there are {known}")
    if not 1 <= amount <= template.max_stack:
        raise ValueError(f"a stack of {template.name} holds 1 to {template.max_stack}")
    return template


def _define_spell(realm: Realm, name: str, base: Spell, traits: Mapping[str, Any]) -> int:
    for trait, value in traits.items():
        if trait not in _SPELL_FIGURES:
            raise TypeError(f"a spell has no {trait!r}; it has {', '.join(_SPELL_FIGURES)}")
        _check_figure(trait, value, *_SPELL_FIGURES[trait])
    free = next(number for number in range(0x7000, 0x8000) if number not in realm.spells)
    spell = attrs.evolve(base, **{"name": name, "id": free, **traits})
    if spell.id in realm.spells:
        raise ValueError(f"the spell number {spell.id} is taken")
    realm.spells[spell.id] = spell
    return spell.id


def _checked(realm: Realm, base: Template, trait: str, value: Any) -> Any:
    if trait not in {*_FIGURES, *_OTHERS}:
        raise TypeError(
            f"there is no trait {trait!r}; there are {', '.join([*_FIGURES, *_OTHERS])}"
        )
    suits = {
        "health": base.health,
        "max_stack": not base.stuck and base.role is not Role.PACK,
        "holds": base.role in (Role.MONSTER, Role.VENDOR, Role.CHEST),
        "replies": base.role in (Role.TOWNSFOLK, Role.COLLECTOR),
        "made_from": not base.stuck,
        "uses": base.uses and value and base.role is not Role.SALVAGE,
    }
    if not suits.get(trait, True):
        raise ValueError(f"something like {base.name} cannot have {trait}={value!r}")
    if trait in _FIGURES:
        _check_figure(trait, value, *_FIGURES[trait])
        return value
    return _OTHERS[trait](realm, trait, value)


def _check_figure(trait: str, value: object, least: float, most: float) -> None:
    kinds = int if isinstance(least, int) else (int, float)
    if not (isinstance(value, kinds) and least <= value <= most):
        raise ValueError(f"{trait} must be a number from {least} to {most}, not {value!r}")


def _text(trait: str, text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{trait} must be text, not {text!r}")
    try:
        m.encode(m.SystemChat(text))
    except m.UnencodableMessage as error:
        raise ValueError(f"{trait} cannot be sent: {error}") from None
    return text


def _texts(realm: Realm, trait: str, texts: Sequence[str]) -> tuple[str, ...]:
    if isinstance(texts, str) or not texts:
        raise TypeError(f"{trait} must be a list of one or more texts")
    return tuple(_text(trait, text) for text in texts)


def _items(
    realm: Realm, trait: str, amounts: Mapping[str, int]
) -> tuple[tuple[Template, int], ...]:
    if not isinstance(amounts, Mapping):
        raise TypeError(f"{trait} must give an amount for each name, as in {{'Pyreal': 10}}")
    items = tuple((template_named(realm, name, n), n) for name, n in amounts.items())
    for template, _ in items:
        if template.stuck:
            raise ValueError(f"{template.name} is no item")
    return items


def _ingredients(realm: Realm, trait: str, names: Sequence[str]) -> tuple[str, ...]:
    items = _items(realm, trait, dict.fromkeys(_texts(realm, trait, names), 1))
    if len(items) != 2:
        raise ValueError(f"{trait} names two different items: the tool and its target")
    return tuple(template.name for template, _ in items)


def _replies(realm: Realm, trait: str, replies: Sequence[Reply]) -> tuple[Reply, ...]:
    for reply in (replies := tuple(replies)):
        if not isinstance(reply, Reply):
            raise TypeError(f"{trait} must be a list of Reply, not of {type(reply).__name__}")
        _text("says", reply.says)
        _items(realm, "gives", reply.gives)
        _items(realm, "wants", {reply.wants: 1} if reply.wants else {})
    return replies


def _place(realm: Realm, trait: str, place: Position) -> Position:
    if not (isinstance(place, Position) and place.is_valid):
        raise ValueError(f"no body can be at {place!r}")
    return place.normalised()


_OTHERS: dict[str, Callable[[Realm, str, Any], object]] = {
    **dict.fromkeys(
        ("description", "key_code", "needs"), lambda _, trait, text: _text(trait, text)
    ),
    **dict.fromkeys(("attuned", "locked", "cleaves"), lambda _, trait, value: bool(value)),
    **dict.fromkeys(("lines", "pages"), _texts),
    "holds": _items,
    "made_from": _ingredients,
    "replies": _replies,
    "destination": _place,
}
