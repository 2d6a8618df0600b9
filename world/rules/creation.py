"""What a new character may be, and what ACE makes of a request for anything else."""

import enum
import fnmatch
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from immutables import Map

from portalspace.world.position import Position
from portalspace.world.rules.skills import INACTIVE, Price, SkillRule

SKILL_COUNT = 55
ATTRIBUTE_RANGE = range(10, 101)
NO_HEADGEAR = 0xFFFF_FFFF
TRAINED_RANKS, TRAINED_EXPERIENCE = 5, 526
"""What a skill starts with if it is trained, but not specialized, at creation."""

# The table lacks these old weapon skills, and ACE adds them at no cost.
_RETIRED_SKILLS = frozenset((1, 2, 3, 4, 5, 9, 10, 11, 12, 13))
_GEAR_KNIGHT, _OLTHOI = 6, (12, 13)
_FACE = ("hair_color", "hair_style", "eye_color", "eyes", "nose", "mouth")
_CLOTHES = ("headgear_style", "shirt_style", "pants_style", "footwear_style")


class Town(NamedTuple):
    name: str
    places: tuple[Position, ...] = ()


class Template(NamedTuple):
    """A ready-made build. Its `attributes` have coordination before quickness."""

    name: str
    attributes: tuple[int, ...]
    trained: tuple[int, ...] = ()
    specialized: tuple[int, ...] = ()


class Choices(NamedTuple):
    """How many there are of each part of a character's looks."""

    hair_color: int = 1
    hair_style: int = 1
    eye_color: int = 1
    eyes: int = 1
    nose: int = 1
    mouth: int = 1
    headgear_style: int = 1
    shirt_style: int = 1
    pants_style: int = 1
    footwear_style: int = 1
    clothing_colors: int = 1


class Sex(NamedTuple):
    name: str
    choices: Choices = Choices()


class Heritage(NamedTuple):
    name: str
    attribute_credits: int
    skill_credits: int
    templates: tuple[Template, ...]
    sexes: Mapping[int, Sex]
    towns: tuple[int, ...] = ()
    """Where its people usually start. The server lets them start in any town."""
    prices: Mapping[int, Price] = Map()
    """The skills that cost it other than the skill table says."""

    def price(self, skill: SkillRule) -> Price:
        return self.prices.get(skill.id, skill.price)

    def credits_for(self, training: Sequence[int], skills: Mapping[int, SkillRule]) -> int:
        """The cost of a build, given as each skill id's training."""
        chosen = (key for key in range(len(training)) if key in skills)
        return sum(self.price(skills[key]).of(training[key]) for key in chosen)


class Creation(NamedTuple):
    towns: tuple[Town, ...]
    heritages: Mapping[int, Heritage]


class Form(Protocol):
    """A request for a new character."""

    @property
    def name(self) -> str: ...
    @property
    def heritage(self) -> int: ...
    @property
    def gender(self) -> int: ...
    @property
    def appearance(self) -> object: ...
    @property
    def template(self) -> int: ...
    @property
    def attributes(self) -> tuple[int, ...]: ...
    @property
    def skills(self) -> tuple[int, ...]: ...
    @property
    def start_area(self) -> int: ...


class Answer(enum.Enum):
    """What ACE does about a flaw."""

    NAME_BANNED = enum.auto()
    BUILD_REFUSED = enum.auto()
    SILENCE = enum.auto()
    DISCONNECTION = enum.auto()


class Flaw(NamedTuple):
    answer: Answer
    reason: str


def is_banned(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.filter(name.lower().split(" "), pattern) for pattern in patterns)


def flaws(
    form: Form, rules: Creation, skills: Mapping[int, SkillRule], banned: Sequence[str]
) -> Iterator[Flaw]:
    """In the order in which ACE looks for them. It acts on the first."""
    if is_banned(form.name, banned):
        yield Flaw(Answer.NAME_BANNED, "the name has a banned word in it")
    heritage = rules.heritages.get(form.heritage)
    if heritage is None or form.gender not in heritage.sexes:
        what = f"sex {form.gender}" if heritage else f"heritage {form.heritage}"
        yield Flaw(Answer.SILENCE, f"there is no {what}")
        return
    yield from _in_looks(form, heritage.sexes[form.gender].choices)
    if form.heritage not in _OLTHOI:
        yield from _in_build(form, heritage, skills)
    if not 0 <= form.start_area < len(rules.towns):
        yield Flaw(Answer.SILENCE, f"there is no town {form.start_area}")


def _in_looks(form: Form, choices: Choices) -> Iterator[Flaw]:
    is_dressed = form.heritage not in (_GEAR_KNIGHT, *_OLTHOI)
    for part in _FACE + _CLOTHES if is_dressed else _FACE:
        chosen, count = getattr(form.appearance, part), getattr(choices, part)
        if not (0 <= chosen < count or (part, chosen) == ("headgear_style", NO_HEADGEAR)):
            yield Flaw(Answer.SILENCE, f"{part} must be from 0 to {count - 1}, not {chosen}")


def _in_build(form: Form, heritage: Heritage, skills: Mapping[int, SkillRule]) -> Iterator[Flaw]:
    refused = Answer.BUILD_REFUSED
    if not 0 <= form.template < len(heritage.templates):
        yield Flaw(Answer.SILENCE, f"there is no template {form.template}")
    if not all(points in ATTRIBUTE_RANGE for points in form.attributes):
        yield Flaw(refused, "each attribute must be from 10 to 100")
    if (points := sum(form.attributes)) > heritage.attribute_credits:
        limit = heritage.attribute_credits
        yield Flaw(refused, f"the attributes add up to {points}, and the limit is {limit}")
    if len(form.skills) != SKILL_COUNT:
        yield Flaw(Answer.DISCONNECTION, f"there must be {SKILL_COUNT} skills")
    for key, training in enumerate(form.skills):
        if training != INACTIVE and key not in skills and key not in _RETIRED_SKILLS:
            yield Flaw(refused, f"the game has no skill {key}")
    if (cost := heritage.credits_for(form.skills, skills)) > heritage.skill_credits:
        limit = heritage.skill_credits
        yield Flaw(refused, f"the skills cost {cost} credits, and there are {limit}")
