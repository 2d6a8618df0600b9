"""The portals and recalls that are known, and where each leads."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import attrs
from attrs.validators import deep_iterable, instance_of

from portalspace.classes import frozen
from portalspace.world.position import InvalidPosition, Position

VERSION = 1

LINK_LIMIT = 4_096
"""An atlas that learns more than this many forgets the oldest."""

RECALL_NAMES = ("lifestone", "hometown", "marketplace", "house", "mansion")


def _check_place(_: object, field: "attrs.Attribute[Any]", place: object) -> None:
    if not isinstance(place, Position):
        raise TypeError(f"{field.name} must be a Position, not {place!r}")
    if not place.is_valid:
        raise InvalidPosition(f"no body can be at {place!r}")


def _to_means(by: str | int) -> str | int:
    means = by.strip().lower() if isinstance(by, str) else by
    if means not in RECALL_NAMES and not (type(means) is int and 0 < means < 2**32):
        names = ", ".join(RECALL_NAMES)
        raise ValueError(f"a recall is by a spell's number or one of {names}, not {by!r}")
    return means


@frozen
class PortalLink:
    """A portal that stands at `entrance`."""

    name: str = attrs.field(validator=instance_of(str))
    entrance: Position = attrs.field(validator=_check_place)
    exit: Position = attrs.field(validator=_check_place)

    def __str__(self) -> str:
        return self.name

    @property
    def _key(self) -> object:
        return self.name, self.entrance.landblock, *map(round, self.entrance.origin)


@frozen
class RecallLink:
    """It can be taken from anywhere. `by` is what `recall` takes, or the number of a spell."""

    by: str | int = attrs.field(converter=_to_means)
    exit: Position = attrs.field(validator=_check_place)

    def __str__(self) -> str:
        return f"The {self.by} recall" if isinstance(self.by, str) else f"Spell {self.by}"

    @property
    def _key(self) -> object:
        return self.by


Link: TypeAlias = PortalLink | RecallLink


def _to_links(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(links)


@attrs.frozen(cache_hash=True)
class Atlas:
    """It never changes: `plus` and `without` give another."""

    links: tuple[Link, ...] = attrs.field(
        default=(),
        converter=_to_links,
        validator=deep_iterable(instance_of((PortalLink, RecallLink))),
        repr=lambda links: f"<{len(links)}>",
    )

    @property
    def portals(self) -> tuple[PortalLink, ...]:
        return tuple(each for each in self.links if isinstance(each, PortalLink))

    @property
    def recalls(self) -> tuple[RecallLink, ...]:
        return tuple(each for each in self.links if isinstance(each, RecallLink))

    def plus(self, *links: Link) -> "Atlas":
        """Each replaces what was known of the same portal or recall."""
        newest = {link._key: link for link in (*self.links, *links)}
        return Atlas(list(newest.values())[-LINK_LIMIT:])

    def without(self, link: Link) -> "Atlas":
        return Atlas(each for each in self.links if each._key != link._key)

    def to_document(self) -> dict[str, object]:
        """The content of its file."""
        portals = [
            {"name": each.name, "entrance": each.entrance.loc, "exit": each.exit.loc}
            for each in self.portals
        ]
        recalls = [{"by": each.by, "exit": each.exit.loc} for each in self.recalls]
        return {"version": VERSION, "portals": portals, "recalls": recalls}

    @classmethod
    def from_document(cls, document: object) -> "Atlas":
        """Raises ValueError, naming the entry that is wrong."""
        if not (isinstance(document, dict) and "version" in document):
            raise ValueError('an atlas is a JSON object with a "version"')
        if document["version"] != VERSION:
            raise ValueError(f"this release reads version {VERSION}, not {document['version']!r}")
        if unknown := document.keys() - {"version", "portals", "recalls"}:
            raise ValueError(f"{min(unknown)!r} is no part of an atlas")
        links = [
            *_read_links(document, "portals", PortalLink),
            *_read_links(document, "recalls", RecallLink),
        ]
        if len(links) > LINK_LIMIT:
            raise ValueError(f"an atlas holds at most {LINK_LIMIT} portals and recalls")
        return cls().plus(*links)


def _read_links(document: Mapping[str, object], part: str, kind: Any) -> Iterator[Link]:
    rows, names = document.get(part, []), attrs.fields_dict(kind).keys()
    if not isinstance(rows, list):
        raise ValueError(f'"{part}" must be a list')
    for number, row in enumerate(rows[: LINK_LIMIT + 1]):
        if not (isinstance(row, dict) and row.keys() == names):
            raise ValueError(f"{part}[{number}] must have just {', '.join(names)}")
        try:
            places = {key: Position.parse(str(row[key])) for key in names & {"entrance", "exit"}}
            yield kind(**row | places)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{part}[{number}]: {error.args[0]}") from None
