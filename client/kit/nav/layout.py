"""How a waypoint is laid out in a .nav file: its kind, its coordinates, a 0, and its own lines."""

import re
from collections.abc import Iterator

from portalspace.kit.nav import waypoints as w
from portalspace.kit.vtank_lines import VTankLines, signed

_KINDS: tuple[type[w.NavWaypoint], ...] = (
    *(w.Point, w.PortalById, w.RecallSpell, w.Pause, w.ChatLine),
    *(w.OpenShop, w.UsePortal, w.UseNpc, w.Checkpoint, w.JumpOff),
)

# A jump's direction is hidden in the fifth decimal of its charge.
_DIRECTIONS: dict[str, w.Direction] = {"3": "forward", "4": "left", "5": "right"}
_DIGITS = {direction: digit for digit, direction in _DIRECTIONS.items()}
_DIRECTED_CHARGE = re.compile(r"(\d+[.,]\d{4})([345])")


def read_waypoint(lines: VTankLines) -> w.NavWaypoint:
    kind = _KINDS[lines.integer("a waypoint's kind", 0, len(_KINDS) - 1)]
    at = _read_point(lines)
    lines.decimal("the number after a waypoint's height")
    try:
        return _read_rest(lines, kind, at)
    except ValueError as error:
        lines.fail(str(error))


def _read_rest(lines: VTankLines, kind: type[w.NavWaypoint], at: w.MapPoint) -> w.NavWaypoint:
    match kind:
        case w.PortalById:
            return w.PortalById(at, read_guid(lines))
        case w.RecallSpell:
            return w.RecallSpell(at, lines.integer("a spell's number", 0))
        case w.Pause:
            return w.Pause(at, lines.decimal("a pause's milliseconds"))
        case w.ChatLine:
            return w.ChatLine(at, lines.text("a line of chat"))
        case w.OpenShop:
            return w.OpenShop(at, read_guid(lines), lines.text("a vendor's name"))
        case w.JumpOff:
            heading, shift = lines.decimal("a jump's heading"), _read_flag(lines)
            charge, digit = lines.text("a jump's charge").strip(), "3"
            if directed := _DIRECTED_CHARGE.fullmatch(charge):
                charge, digit = directed.groups()
            milliseconds = lines.as_decimal(charge, "a jump's charge")
            return w.JumpOff(at, heading, milliseconds, shift, _DIRECTIONS[digit])
    if issubclass(kind, w.NamedWaypoint):
        name, object_class = lines.text("a name"), lines.integer("an object's class")
        flag = _read_flag(lines)
        return kind(at, name, _read_point(lines), object_class, flag=flag)
    return kind(at)


def read_guid(lines: VTankLines) -> int:
    return lines.integer("a GUID") % 2**32


def _read_point(lines: VTankLines) -> w.MapPoint:
    return w.MapPoint(*(lines.decimal(f"a waypoint's {axis}") for axis in w.MapPoint._fields))


def _read_flag(lines: VTankLines) -> bool:
    text = lines.text("True or False").strip()
    if text.lower() not in ("true", "false"):
        lines.fail(f"True or False must stand here, not {text[:30]!r}")
    return text.lower() == "true"


def values_of(waypoint: w.NavWaypoint) -> Iterator[object]:
    """One for each line."""
    yield from (_KINDS.index(type(waypoint)), *waypoint.at, 0)
    match waypoint:
        case w.PortalById():
            yield signed(waypoint.guid)
        case w.RecallSpell():
            yield waypoint.spell
        case w.Pause():
            yield waypoint.milliseconds
        case w.ChatLine():
            yield waypoint.text
        case w.OpenShop():
            yield from (signed(waypoint.guid), waypoint.name)
        case w.NamedWaypoint():
            yield from (waypoint.name, int(waypoint.object_class), waypoint.flag, *waypoint.target)
        case w.JumpOff():
            charge = f"{waypoint.milliseconds:.4f}{_DIGITS[waypoint.direction]}"
            yield from (waypoint.heading, waypoint.shift, charge.removesuffix(".00003"))


def line_of(value: object) -> str:
    """Numbers are spelled as .NET spells them."""
    return repr(value).removesuffix(".0").upper() if isinstance(value, float) else str(value)
