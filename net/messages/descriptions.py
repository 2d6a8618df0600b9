"""The three parts of an object's description: its looks, its body and its place in the game."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from portalspace.net.messages.codec.fields import (
    EMPTY,
    F32,
    F64,
    I32,
    U8,
    U16,
    U32,
    Align,
    Bits,
    Bool,
    Count,
    Guid,
    IconId,
    If,
    IfAny,
    ModelId,
    PackedU32,
    PaletteId,
    Place,
    Record,
    Str,
    TextureId,
    Vector,
    record,
)
from portalspace.net.messages.codec.kinds import (
    WORD,
    Kind,
)
from portalspace.net.messages.codec.plan import layout_of
from portalspace.net.messages.movement import AnyMotion


@record
class SubPalette(Record):
    palette: PaletteId
    offset: U8
    length: U8


@record
class TextureChange(Record):
    part: U8
    old: TextureId
    new: TextureId


@record
class PartChange(Record):
    part: U8
    model: ModelId


@record(kw_only=True)
class ModelDesc(Record):
    """Changes to the setup's looks. `palette` is sent only with sub-palettes."""

    _version: ClassVar[U8] = 0x11
    _palettes: ClassVar[U8]
    _textures: ClassVar[U8]
    _parts: ClassVar[U8]
    palette: Annotated[PaletteId, IfAny("_palettes")] = 0
    sub_palettes: Annotated[tuple[SubPalette, ...], Count("_palettes")] = ()
    textures: Annotated[tuple[TextureChange, ...], Count("_textures")] = ()
    parts: Annotated[tuple[PartChange, ...], Count("_parts")] = ()
    _end: ClassVar[Align]


@record
class InitialMotion(Record):
    motion: AnyMotion
    autonomous: Bool = False


class _SizedMotion(Kind):
    """The size of the motion alone comes first; if it is 0, nothing follows."""

    def read(self, data: bytes, at: int) -> tuple[InitialMotion | None, int]:
        (size,) = WORD.unpack_from(data, at)
        return layout_of(InitialMotion).reader(data, at + 4) if size else (None, at + 4)

    def write(self, out: bytearray, value: InitialMotion) -> None:
        sized = bytearray()
        layout_of(InitialMotion).write(sized, value)
        out += WORD.pack(len(sized) - 4) + sized


@record
class Attachment(Record):
    """The other object of a parent and child, and where on the parent the child is held."""

    guid: Guid
    location: U32


@record(kw_only=True)
class PhysicsDesc(Record):
    _flags: ClassVar[U32]
    state: U32 = 0
    movement: Annotated[InitialMotion | None, If(0x10000), _SizedMotion()] = None
    placement: Annotated[U32 | None, If(0x20000)] = None
    position: Annotated[Place | None, If(0x8000)] = None
    motion_table: Annotated[U32 | None, If(0x2)] = None
    sound_table: Annotated[U32 | None, If(0x800)] = None
    effect_table: Annotated[U32 | None, If(0x1000)] = None
    setup: Annotated[U32 | None, If(0x1)] = None
    parent: Annotated[Attachment | None, If(0x20)] = None
    children: Annotated[tuple[Attachment, ...], If(0x40)] = ()
    scale: Annotated[F32 | None, If(0x80)] = None
    friction: Annotated[F32 | None, If(0x100)] = None
    elasticity: Annotated[F32 | None, If(0x200)] = None
    translucency: Annotated[F32 | None, If(0x40000)] = None
    velocity: Annotated[Vector | None, If(0x4)] = None
    acceleration: Annotated[Vector | None, If(0x8)] = None
    omega: Annotated[Vector | None, If(0x10)] = None
    default_script: Annotated[U32 | None, If(0x2000)] = None
    default_script_intensity: Annotated[F32 | None, If(0x4000)] = None
    position_seq: U16 = 0
    movement_seq: U16 = 0
    state_seq: U16 = 0
    vector_seq: U16 = 0
    teleport_seq: U16 = 0
    server_control_seq: U16 = 0
    force_position_seq: U16 = 0
    visual_desc_seq: U16 = 0
    instance_seq: U16 = 0
    _end: ClassVar[Align]


@record(kw_only=True)
class HouseRestrictions(Record):
    """`guests` maps a player to 1 if they may use the storage too, else 0."""

    version: U32 = 0x1000_0002
    open: Bool = False
    monarch_guid: Guid = 0
    guests: Mapping[Guid, U32] = EMPTY


@record(kw_only=True)
class WeenieDesc(Record):
    """`flags` holds `names.ObjectFlag` bits."""

    _first: ClassVar[U32]
    name: Str
    wcid: PackedU32 = 0
    icon: IconId = 0
    item_type: U32 = 0
    _flags: ClassVar[U32]
    flags: Annotated[int, Bits(0xFBFF_FFFF)] = 0
    _gap: ClassVar[Align]
    _second: ClassVar[Annotated[U32, If(0x0400_0000)]]
    plural_name: Annotated[Str | None, If(0x1, "_first")] = None
    item_capacity: Annotated[U8 | None, If(0x2, "_first")] = None
    container_capacity: Annotated[U8 | None, If(0x4, "_first")] = None
    ammo_type: Annotated[U16 | None, If(0x100, "_first")] = None
    value: Annotated[I32 | None, If(0x8, "_first")] = None
    usable: Annotated[U32 | None, If(0x10, "_first")] = None
    use_radius: Annotated[F32 | None, If(0x20, "_first")] = None
    target_type: Annotated[U32 | None, If(0x8_0000, "_first")] = None
    ui_effects: Annotated[U32 | None, If(0x80, "_first")] = None
    combat_use: Annotated[U8 | None, If(0x200, "_first")] = None
    structure: Annotated[U16 | None, If(0x400, "_first")] = None
    max_structure: Annotated[U16 | None, If(0x800, "_first")] = None
    stack_size: Annotated[U16 | None, If(0x1000, "_first")] = None
    max_stack_size: Annotated[U16 | None, If(0x2000, "_first")] = None
    container_guid: Annotated[Guid | None, If(0x4000, "_first")] = None
    wielder_guid: Annotated[Guid | None, If(0x8000, "_first")] = None
    valid_locations: Annotated[U32 | None, If(0x1_0000, "_first")] = None
    wielded_location: Annotated[U32 | None, If(0x2_0000, "_first")] = None
    clothing_priority: Annotated[U32 | None, If(0x4_0000, "_first")] = None
    radar_color: Annotated[U8 | None, If(0x10_0000, "_first")] = None
    radar_behavior: Annotated[U8 | None, If(0x80_0000, "_first")] = None
    script: Annotated[U16 | None, If(0x800_0000, "_first")] = None
    workmanship: Annotated[F32 | None, If(0x100_0000, "_first")] = None
    burden: Annotated[U16 | None, If(0x20_0000, "_first")] = None
    spell: Annotated[U16 | None, If(0x40_0000, "_first")] = None
    house_owner_guid: Annotated[Guid | None, If(0x200_0000, "_first")] = None
    house_restrictions: Annotated[HouseRestrictions | None, If(0x400_0000, "_first")] = None
    hook_item_types: Annotated[U32 | None, If(0x2000_0000, "_first")] = None
    monarch_guid: Annotated[Guid | None, If(0x40, "_first")] = None
    hook_type: Annotated[U16 | None, If(0x1000_0000, "_first")] = None
    icon_overlay: Annotated[IconId | None, If(0x4000_0000, "_first")] = None
    icon_underlay: Annotated[IconId | None, If(0x1, "_second")] = None
    material: Annotated[U32 | None, If(0x8000_0000, "_first")] = None
    cooldown_id: Annotated[I32 | None, If(0x2, "_second")] = None
    cooldown_duration: Annotated[F64 | None, If(0x4, "_second")] = None
    pet_owner_guid: Annotated[Guid | None, If(0x8, "_second")] = None
    _end: ClassVar[Align]
