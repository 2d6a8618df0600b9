"""What can be varied about a sandbox. The defaults for sessions are ACE's."""

from collections.abc import Iterable
from typing import Literal, get_args

import attrs
from attrs.validators import deep_iterable, ge, gt, in_, le

from portalspace.world.geometry import Geometry
from portalspace.world.position import Position

Layout = Literal["town", "empty", "spread", "academy"]

_CHANNELS = ("general", "trade", "lfg", "roleplay")
_CHANCE = [ge(0.0), le(1.0)]


def _check_layout(settings: object, field: object, layout: str) -> None:
    if layout not in get_args(Layout):
        raise ValueError(f"'world' must be one of {', '.join(get_args(Layout))}: {layout!r}")


def _lower_case(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.lower() for name in names)


@attrs.frozen(kw_only=True)
class Settings:
    """Times are in seconds. The faults apply to each datagram, in both directions."""

    seed: int = 0
    world: Layout = attrs.field(default="town", validator=_check_layout)
    name: str = "Sandbox"
    # Other land than the world's own, such as that of DAT files, and where characters start.
    geometry: Geometry | None = None
    start: Position | None = None

    loss: float = attrs.field(default=0.0, validator=_CHANCE)
    duplication: float = attrs.field(default=0.0, validator=_CHANCE)
    reordering: float = attrs.field(default=0.0, validator=_CHANCE)
    delay: float = attrs.field(default=0.0, validator=ge(0.0))

    # The client id is a 16-bit slot number, and one past the last is given to those refused.
    max_sessions: int = attrs.field(default=128, validator=[ge(1), le(0xFFFE)])
    create_accounts: bool = True
    starter_character: bool = True
    password_check_time: float = attrs.field(default=0.03, validator=ge(0.0))
    login_timeout: float = attrs.field(default=15.0, validator=gt(0.0))
    session_timeout: float = attrs.field(default=60.0, validator=gt(0.0))
    linger_time: float = attrs.field(default=2.0, validator=ge(0.0))
    log_off_time: float = attrs.field(default=6.0, validator=ge(0.0))
    portal_space_timeout: float = attrs.field(default=300.0, validator=gt(0.0))
    speed_check: bool = True
    # How long a slow database keeps a character in portal space, whatever its client says.
    landblock_load_time: float = attrs.field(default=0.0, validator=ge(0.0))

    # Whether the game is as unforgiving as on ACE. By default only the academy's is.
    harsh: bool = attrs.Factory(lambda self: self.world == "academy", takes_self=True)
    admin_commands: bool = True
    closed_channels: tuple[str, ...] = attrs.field(
        default=(), converter=_lower_case, validator=deep_iterable(in_(_CHANNELS))
    )

    corpse_time: float = attrs.field(default=60.0, validator=gt(0.0))
    respawn_time: float = attrs.field(default=15.0, validator=ge(0.0))
    enchantment_time: float = attrs.field(default=1800.0, validator=gt(0.0))
    # How many of each account's latest messages `received` can return.
    message_history: int = attrs.field(default=256, validator=ge(0))
