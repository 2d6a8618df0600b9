"""A change of looks. The server offers the present ones, and the client sends back new ones."""

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    U32,
    Record,
    record,
)


@record(kw_only=True)
class BarberStyle(Record):
    """Ids of records in the DAT files. `option1` keeps an Empyrean from floating."""

    base_palette: U32 = 0
    head: U32 = 0
    hair_texture: U32 = 0
    default_hair_texture: U32 = 0
    eyes_texture: U32 = 0
    default_eyes_texture: U32 = 0
    nose_texture: U32 = 0
    default_nose_texture: U32 = 0
    mouth_texture: U32 = 0
    default_mouth_texture: U32 = 0
    skin_palette: U32 = 0
    hair_palette: U32 = 0
    eyes_palette: U32 = 0
    setup: U32 = 0
    option1: U32 = 0
    option2: U32 = 0


@record
class StartBarber(GameEvent):
    subtype = 0x0075
    style: BarberStyle


@record
class FinishBarber(GameAction):
    subtype = 0x0311
    style: BarberStyle
