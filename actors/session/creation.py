"""New characters: the one that a user describes, and the usual one."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

import attrs

from portalspace.actors.character.arguments import check_type, choose
from portalspace.actors.character.mappings import by_name
from portalspace.actors.errors import CreationRefused
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import Advancement, CreationResult, Skill, name_of
from portalspace.world.rules.creation import ATTRIBUTE_RANGE, SKILL_COUNT, Heritage, Template
from portalspace.world.rules.tables import Tables

BUILD_REFUSED = CreationResult.CORRUPT
"""ACE's answer when the attributes or skills cost more credits than there are."""

# In the order of templates and requests, which is not that of their ids.
_ATTRIBUTES = ("strength", "endurance", "coordination", "quickness", "focus", "self")
_LOOKS = tuple(attrs.fields_dict(m.Appearance))
_SEXES = {"male": 1, "female": 2}
_USUAL_ATTRIBUTE_CREDITS = 330


def _numbers(members: type[IntEnum]) -> dict[str, int]:
    return {name_of(members, each): int(each) for each in members}


def _to_skills(skills: Iterable[str]) -> tuple[str, ...]:
    if isinstance(skills, str):
        raise TypeError(f"skills are a list of names, such as [{skills!r}]")
    known = {name: name for name in _numbers(Skill)}
    return tuple(choose("skill", skill, known) for skill in skills)


def _renamed(what: str, given: Mapping[str, Any], known: tuple[str, ...]) -> Mapping[str, Any]:
    return by_name({choose(what, key, {k: k for k in known}): given[key] for key in given})


def _to_attributes(given: Mapping[str, int]) -> Mapping[str, int]:
    for name, points in given.items():
        if not (isinstance(points, int) and points in ATTRIBUTE_RANGE):
            raise ValueError(f"{name} must be a whole number from 10 to 100, not {points!r}")
    return _renamed("attribute", given, _ATTRIBUTES)


def _to_looks(given: Mapping[str, float]) -> Mapping[str, float]:
    looks = _renamed("part of a character's looks", given, _LOOKS)
    for part, value in looks.items():
        if part.endswith("_hue"):
            if not 0 <= value <= 1:
                raise ValueError(f"{part} must be from 0 to 1, not {value!r}")
        elif not (isinstance(value, int) and 0 <= value < 2**32):
            raise ValueError(f"{part} must be a whole number from 0 up, not {value!r}")
    return looks


_name_or_number: Any = attrs.validators.instance_of((str, int))


@frozen
class NewCharacter(Value):
    """A character for `create=` to make. What is given is laid over the `template`, if any.

    Without a template, an attribute that is left out is 10, or all share the credits evenly.
    """

    name: str = attrs.field(validator=check_type)
    heritage: str | int = attrs.field(default=1, kw_only=True, validator=_name_or_number)
    sex: str | int = attrs.field(default=1, kw_only=True, validator=_name_or_number)
    template: str | int | None = attrs.field(
        default=None, kw_only=True, validator=attrs.validators.optional(_name_or_number)
    )
    attributes: Mapping[str, int] = attrs.field(default={}, kw_only=True, converter=_to_attributes)
    trained: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_to_skills)
    specialized: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=_to_skills)
    town: str | int | None = attrs.field(
        default=None, kw_only=True, validator=attrs.validators.optional(_name_or_number)
    )
    looks: Mapping[str, float] = attrs.field(default={}, kw_only=True, converter=_to_looks)


def build_of(new: NewCharacter, tables: Tables | None) -> m.CharacterCreate:
    """The request, less its account. Raises CreationRefused for one that ACE would not grant."""
    tables = tables or Tables()
    try:
        build = _request(new, tables)
        m.encode(build)
    except (ValueError, m.UnencodableMessage) as error:
        raise CreationRefused(f"cannot create {new.name!r}: {error}") from None
    if flaw := tables.flaw_in(build):
        raise CreationRefused(f"cannot create {new.name!r}: {flaw.reason}")
    return build


def _request(new: NewCharacter, tables: Tables) -> m.CharacterCreate:
    rules = tables.creation
    if rules is None and (new.template is not None or isinstance(new.town, str)):
        raise ValueError("templates and the names of towns are in client_portal.dat: pass dats=")
    own_names = {each.name: key for key, each in rules.heritages.items()} if rules else {}
    heritage_id = _number("heritage", new.heritage, own_names | _numbers(names.Heritage))
    heritage = rules.heritages.get(heritage_id) if rules else None
    if rules and heritage is None:
        raise ValueError(f"there is no heritage {new.heritage!r}")
    towns = {town.name: at for at, town in enumerate(rules.towns)} if rules else {}
    home = heritage.towns[0] if heritage and heritage.towns else 0
    number, template = _template(new, heritage)
    strength, endurance, coordination, quickness, focus, willpower = (
        new.attributes.get(name, usual)
        for name, usual in zip(_ATTRIBUTES, template.attributes, strict=True)
    )
    looks: Mapping[str, Any] = new.looks
    return m.CharacterCreate(
        account="",
        name=" ".join(new.name.split()),
        heritage=heritage_id,
        gender=_number("sex", new.sex, _SEXES),
        appearance=m.Appearance(**looks),
        template=number,
        strength=strength,
        endurance=endurance,
        coordination=coordination,
        quickness=quickness,
        focus=focus,
        willpower=willpower,
        skills=_training(new, template, heritage, tables),
        start_area=home if new.town is None else _number("town", new.town, towns),
    )


def _number(what: str, chosen: str | int, known: Mapping[str, int]) -> int:
    return chosen if isinstance(chosen, int) else choose(what, chosen, known)


def _template(new: NewCharacter, heritage: Heritage | None) -> tuple[int, Template]:
    if heritage is None or new.template is None:
        points = heritage.attribute_credits if heritage else _USUAL_ATTRIBUTE_CREDITS
        each = ATTRIBUTE_RANGE[0] if new.attributes else min(points // 6, ATTRIBUTE_RANGE[-1])
        return 0, Template("", (each,) * 6)
    known = {template.name: at for at, template in enumerate(heritage.templates)}
    number = _number("template", new.template, known)
    if not 0 <= number < len(heritage.templates):
        raise ValueError(f"there is no template {number}")
    return number, heritage.templates[number]


def _training(
    new: NewCharacter, template: Template, heritage: Heritage | None, tables: Tables
) -> tuple[int, ...]:
    """ACE does not train the free skills unless it is asked to."""
    levels = dict(enumerate(m.STARTING_SKILLS))
    if heritage and tables.skills:
        levels = {
            key: Advancement.UNTRAINED if heritage.price(rule).train else Advancement.TRAINED
            for key, rule in tables.skills.items()
        }
    for keys, level in (
        (template.trained, Advancement.TRAINED),
        (template.specialized, Advancement.SPECIALIZED),
        ((Skill[name.upper()] for name in new.trained), Advancement.TRAINED),
        ((Skill[name.upper()] for name in new.specialized), Advancement.SPECIALIZED),
    ):
        levels |= dict.fromkeys(keys, level)
    return tuple(int(levels.get(key, Advancement.INACTIVE)) for key in range(SKILL_COUNT))


def usual_build(*, trained: bool) -> m.CharacterCreate:
    """One that can fight, shoot and heal, since ACE gives gear and spells for each trained skill.

    At the game's own prices it spends all 52 credits. Without `trained` it has the free skills
    alone, which suits a server with any prices.
    """
    skills = ("melee_defense", "missile_weapons", "healing", "life_magic", "mana_conversion")
    usual = NewCharacter(
        "",
        attributes=dict(zip(_ATTRIBUTES, (65, 55, 70, 40, 50, 50), strict=True)),
        trained=skills if trained else (),
        specialized=("heavy_weapons",) if trained else (),
    )
    return build_of(usual, None)
