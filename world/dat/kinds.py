"""Every kind of record that is read, and how to tell it by its id."""

from collections.abc import Callable, Container
from typing import Any, NamedTuple

from portalspace.world.cells import FIRST_INDOOR_CELL, LAST_INDOOR_CELL
from portalspace.world.dat import creation, land, models, motions, places, setups, tables
from portalspace.world.dat.container import DatKind
from portalspace.world.dat.cursor import Cursor, Pen


class RecordKind(NamedTuple):
    """In the cell file, `ids` holds the low halves. The high half is a landblock."""

    name: str
    ids: Container[int]
    parse: Callable[[Cursor], Any]
    write: Callable[[Pen, Any], None]


_SCENE_IDS = range(0x12000000, 0x13000000)
_INDOORS = range(FIRST_INDOOR_CELL, LAST_INDOOR_CELL + 1)

_KINDS = {
    DatKind.PORTAL: (
        RecordKind("GfxObj", models.GFX_OBJ_IDS, models.parse_gfx_obj, models.write_gfx_obj),
        RecordKind("Setup", setups.SETUP_IDS, setups.parse_setup, setups.write_setup),
        RecordKind(
            "Animation", motions.ANIMATION_IDS, motions.parse_animation, motions.write_animation
        ),
        RecordKind(
            "MotionTable",
            motions.MOTION_TABLE_IDS,
            motions.parse_motion_table,
            motions.write_motion_table,
        ),
        RecordKind(
            "Environment",
            models.ENVIRONMENT_IDS,
            models.parse_environment,
            models.write_environment,
        ),
        RecordKind("VitalTable", {tables.VITAL_TABLE_ID}, tables.parse_vitals, tables.write_vitals),
        RecordKind("SkillTable", {tables.SKILL_TABLE_ID}, tables.parse_skills, tables.write_skills),
        RecordKind("SpellTable", {tables.SPELL_TABLE_ID}, tables.parse_spells, tables.write_spells),
        RecordKind(
            "SpellComponentTable",
            {tables.COMPONENT_TABLE_ID},
            tables.parse_components,
            tables.write_components,
        ),
        RecordKind(
            "ComponentClasses",
            {tables.COMPONENT_CLASSES_ID},
            tables.parse_classes,
            tables.write_classes,
        ),
        RecordKind(
            "ExperienceTable",
            {tables.EXPERIENCE_TABLE_ID},
            tables.parse_experience,
            tables.write_experience,
        ),
        RecordKind(
            "CharGen", {creation.CREATION_ID}, creation.parse_creation, creation.write_creation
        ),
        RecordKind(
            "TabooTable",
            {creation.BANNED_WORDS_ID},
            creation.parse_banned_words,
            creation.write_banned_words,
        ),
        RecordKind("Scene", _SCENE_IDS, land.parse_scene, land.write_scene),
        RecordKind("Region", {land.REGION_ID}, land.parse_region, land.write_region),
    ),
    DatKind.CELL: (
        RecordKind("EnvCell", _INDOORS, places.parse_cell, places.write_cell),
        RecordKind("LandblockInfo", {0xFFFE}, places.parse_info, places.write_info),
        RecordKind("Landblock", {0xFFFF}, land.parse_landblock, land.write_landblock),
    ),
}


def kind_of(file: DatKind, record_id: int) -> RecordKind | None:
    """None for a kind that is not used, such as a texture."""
    key = record_id & 0xFFFF if file is DatKind.CELL else record_id
    return next((kind for kind in _KINDS.get(file, ()) if key in kind.ids), None)
