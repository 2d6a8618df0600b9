"""Attributes, vitals, skills and options."""

from types import MappingProxyType
from typing import Any

import attrs

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.state.character import VITALS, Vital
from portalspace.actors.character.state.mappings import newest, with_entry
from portalspace.actors.character.state.properties import properties_in
from portalspace.actors.events.character import SheetChanged, VitalChanged
from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import CharacterOption, name_of


def revise(ledger: Ledger, **changes: Any) -> None:
    """Changes the sheet, and with it perhaps the vitals' maxima."""
    ledger.update(sheet=attrs.evolve(ledger.state.sheet, **changes))
    for key in VITALS:
        _set_vital(ledger, key)


def _set_vital(ledger: Ledger, key: int, current: int | None = None) -> None:
    name = VITALS[key]
    old: Vital = getattr(ledger.state, name)
    new = Vital(old.current if current is None else current, ledger.state.sheet.maxima.get(key, 0))
    if new != old:
        ledger.update(**{name: new})
        ledger.tell(VitalChanged(name, *new))


@reads(m.PlayerDescription)
def _described(ledger: Ledger, message: m.PlayerDescription) -> None:
    records = attrs.astuple(message.attributes, recurse=False)
    attributes = {int(key): r for key, r in zip(names.Attribute, records[:6], strict=True) if r}
    vitals = {key: r for key, r in zip(VITALS, records[6:], strict=True) if r}
    words = message.options.options1, message.options.options2 or 0
    ledger.update(
        sheet=attrs.evolve(
            ledger.state.sheet,
            properties=properties_in(message),
            attribute_records=MappingProxyType(attributes),
            vital_records=MappingProxyType(vitals),
            skill_records=newest(dict(message.skills)),
        ),
        options=frozenset(each.name.lower() for each in CharacterOption if each.is_set(*words)),
    )
    ledger.tell(SheetChanged(None))
    for key, record in vitals.items():
        _set_vital(ledger, key, record.current)


@reads(m.PrivateUpdateAttribute)
def _attribute_raised(ledger: Ledger, message: m.PrivateUpdateAttribute) -> None:
    if message.key in tuple(names.Attribute):
        records = with_entry(ledger.state.sheet.attribute_records, message.key, message.value)
        ledger.tell(SheetChanged(name_of(names.Attribute, message.key)))
        revise(ledger, attribute_records=records)


@reads(m.PrivateUpdateSkill)
def _skill_raised(ledger: Ledger, message: m.PrivateUpdateSkill) -> None:
    records = with_entry(ledger.state.sheet.skill_records, message.key, message.value)
    ledger.tell(SheetChanged(name_of(names.Skill, message.key)))
    revise(ledger, skill_records=records)


@reads(m.PrivateUpdateVital)
def _vital_raised(ledger: Ledger, message: m.PrivateUpdateVital) -> None:
    if message.key in VITALS:
        sheet = ledger.state.sheet
        records = with_entry(sheet.vital_records, message.key, message.value)
        ledger.update(sheet=attrs.evolve(sheet, vital_records=records))
        ledger.tell(SheetChanged(VITALS[message.key]))
        _set_vital(ledger, message.key, message.value.current)


@reads(m.PrivateUpdateAttribute2ndLevel)
def _vital_changed(ledger: Ledger, message: m.PrivateUpdateAttribute2ndLevel) -> None:
    maximum = message.key - 1
    if maximum in VITALS:
        _set_vital(ledger, maximum, message.value)


@reads(m.SetSingleCharacterOption)
def _option_set(ledger: Ledger, request: m.SetSingleCharacterOption) -> None:
    """The server never confirms an option."""
    options, option = ledger.state.options, {name_of(CharacterOption, request.option)}
    ledger.update(options=options | option if request.value else options - option)
