"""Follows attributes, vitals and skills."""

from typing import Any

import attrs

from portalspace.actors.character.mappings import ByNumber, by_name
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.properties.state import properties_in
from portalspace.actors.features.sheet.events import SheetChanged, VitalChanged
from portalspace.actors.features.sheet.state import VITALS, Vital, bears_on_figures
from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import name_of
from portalspace.world.sharing import shared

reads = on_route("character")


def revise(tracker: Tracker, **changes: Any) -> None:
    """Changes the sheet, and with it perhaps the vitals' maxima."""
    tracker.update(sheet=attrs.evolve(tracker.state.sheet, **changes))
    for key in VITALS:
        _set_vital(tracker, key)


def _set_vital(tracker: Tracker, key: int, current: int | None = None) -> None:
    name = VITALS[key]
    old: Vital = getattr(tracker.state, name)
    new = Vital(old.current if current is None else current, tracker.state.sheet.maxima.get(key, 0))
    if new != old:
        tracker.update(**{name: new})
        tracker.tell(VitalChanged(name, new.current, new.maximum))


@reads(m.PlayerDescription)
def _described(tracker: Tracker, message: m.PlayerDescription) -> None:
    records = attrs.astuple(message.attributes, recurse=False)
    attributes = {int(key): r for key, r in zip(names.Attribute, records[:6], strict=True) if r}
    vitals = {key: r for key, r in zip(VITALS, records[6:], strict=True) if r}
    properties = properties_in(message)
    tracker.update(
        properties=properties,
        sheet=attrs.evolve(
            tracker.state.sheet,
            properties=by_name({k: v for k, v in properties.items() if bears_on_figures(k)}),
            attribute_records=ByNumber(attributes.items()),
            vital_records=ByNumber(vitals.items()),
            skill_records=ByNumber((key, shared(each)) for key, each in message.skills.items()),
        ),
    )
    tracker.tell(SheetChanged(None))
    for key, record in vitals.items():
        _set_vital(tracker, key, record.current)


@reads(m.PrivateUpdateAttribute)
def _attribute_raised(tracker: Tracker, message: m.PrivateUpdateAttribute) -> None:
    if message.key in tuple(names.Attribute):
        records = tracker.state.sheet.attribute_records.plus(message.key, message.value)
        tracker.tell(SheetChanged(name_of(names.Attribute, message.key)))
        revise(tracker, attribute_records=records)


@reads(m.PrivateUpdateSkill)
def _skill_raised(tracker: Tracker, message: m.PrivateUpdateSkill) -> None:
    records = tracker.state.sheet.skill_records.plus(message.key, message.value)
    tracker.tell(SheetChanged(name_of(names.Skill, message.key)))
    revise(tracker, skill_records=records)


@reads(m.PrivateUpdateVital)
def _vital_raised(tracker: Tracker, message: m.PrivateUpdateVital) -> None:
    if message.key in VITALS:
        sheet = tracker.state.sheet
        records = sheet.vital_records.plus(message.key, message.value)
        tracker.update(sheet=attrs.evolve(sheet, vital_records=records))
        tracker.tell(SheetChanged(VITALS[message.key]))
        _set_vital(tracker, message.key, message.value.current)


@reads(m.PrivateUpdateAttribute2ndLevel)
def _vital_changed(tracker: Tracker, message: m.PrivateUpdateAttribute2ndLevel) -> None:
    maximum = message.key - 1
    if maximum in VITALS:
        _set_vital(tracker, maximum, message.value)
