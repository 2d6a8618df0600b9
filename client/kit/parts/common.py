"""What several parts need."""

from collections.abc import Hashable, Iterable

from attrs.validators import ge, le

from portalspace import ActionRefused, Client, ConfigError, Entity, Position
from portalspace.kit.object_classes import ObjectClass, object_class

FRACTION = [ge(0.0), le(1.0)]


class Shunned:
    """Things that a part leaves alone for a while. Each is forgotten when its time is up."""

    def __init__(self) -> None:
        self._until: dict[Hashable, float] = {}

    def add(self, client: Client, key: Hashable, seconds: float) -> None:
        now = client.now
        self._until = {each: end for each, end in self._until.items() if end > now}
        self._until[key] = now + seconds

    def has(self, client: Client, key: Hashable) -> bool:
        return key in self._until and client.now < self._until[key]


def folded(name: str) -> str:
    return name.strip().casefold()


def to_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """One name is taken as a list of one, and not as its letters."""
    return tuple(map(folded, [names] if isinstance(names, str) else names))


def to_spells(spells: int | str | Iterable[int | str]) -> tuple[int | str, ...]:
    return (spells,) if isinstance(spells, int | str) else tuple(spells)


def to_place(place: Position | str | None) -> Position | None:
    return Position.parse(place) if isinstance(place, str) else place


def is_a(item: Entity, kind: ObjectClass) -> bool:
    return object_class(item.description) is kind


def spell_number(client: Client, spell: int | str) -> int:
    """Raises ConfigError for a name that no spell has, or for any name without the DAT files."""
    try:
        return spell if isinstance(spell, int) else client.spell_id(spell)
    except ValueError as error:
        raise ConfigError(str(error)) from None


async def cast(client: Client, spell: int | str, target: Entity | None = None) -> int:
    """Takes up a caster, casts, and returns the number of the spell that was cast.

    A number means that very spell. A name means the strongest of its family that can be cast.
    """
    if not any(is_a(item, ObjectClass.CASTER) for item in client.equipment):
        casters = client.carried(where=lambda item: is_a(item, ObjectClass.CASTER))
        if not casters:
            raise ActionRefused("The character has no wand, staff or orb.")
        await client.equip(min(casters, key=lambda item: item.description.value or 0))
    number = spell_number(client, spell)
    if isinstance(spell, str) and (strongest := client.strongest(number)):
        number = strongest.id
    await client.cast(number, target)
    return number
