"""The page on actions names every verb and field, and its sample runs."""

import re

import portalspace
from portalspace.actors.events import character, chat, combat, items, objects, social
from portalspace.api.verbs import Verbs
from tests import checkout


def test_every_event_is_exported_and_so_is_in_the_reference():
    events = {
        name
        for module in (character, chat, combat, items, objects, social)
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__
    }
    assert events <= set(portalspace.__all__)


def test_every_verb_and_field_is_named():
    members = {*dir(Verbs), *dir(portalspace.CharacterState)} - {"snapshot", "sheet", "rooms"}
    public = {name for name in members if not name.startswith("_")}
    assert public - set(re.findall(r"`(\w+)", checkout.page("actions"))) == set()


def test_the_sample_runs():
    (sample,) = checkout.samples("actions")
    exec(sample, {})
