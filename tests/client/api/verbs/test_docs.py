"""The page on actions names every verb and field, and its sample runs."""

import re

import portalspace
from portalspace.api.verbs import Verbs
from tests import checkout


def test_every_verb_and_field_is_named():
    members = {*dir(Verbs), *dir(portalspace.CharacterState)} - {
        "snapshot",
        "sheet",
        "rooms",
        "abilities",
        "now",
        "to_dict",
        "with_tables",
    }
    public = {name for name in members if not name.startswith("_")}
    assert public - set(re.findall(r"`(\w+)", checkout.page("actions"))) == set()


def test_the_sample_runs():
    (sample,) = checkout.samples("actions")
    exec(sample, {})


def test_the_recipe_for_a_verb_quotes_the_source():
    files = "net/messages/friends", "actors/features/friends/actions", "client/api/verbs/friends"
    for name, sample in zip(files, checkout.samples("features"), strict=True):
        assert sample in (checkout.ROOT / f"{name}.py").read_text(encoding="utf-8")
