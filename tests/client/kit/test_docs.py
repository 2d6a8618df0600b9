import re

import attrs

from portalspace import kit
from portalspace.headless import profile_format
from tests import checkout


def test_the_sample_part_works(caplog):
    caplog.set_level("DEBUG", "portalspace.kit")
    [sample] = checkout.samples("kit")
    exec(sample, {})
    assert caplog.messages == ["gleaning, since an apple lies near"]


def test_the_page_names_every_part_and_every_member_of_a_profile():
    members = vars(kit) | vars(profile_format)
    classes = {name: each for name, each in members.items() if isinstance(each, type)}
    parts = {name for name, each in classes.items() if issubclass(each, kit.Part)}
    tables = [each for each in classes.values() if each.__module__ == profile_format.__name__]
    fields = {name for each in tables for name in attrs.fields_dict(each)}
    assert (parts | fields) - set(re.findall(r"`\[*(\w+)", checkout.page("kit"))) == set()
