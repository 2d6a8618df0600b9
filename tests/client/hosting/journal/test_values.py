import sys

import pytest

import portalspace
from portalspace.hosting.journal.values import Reader, Unreadable, Writer, checksum
from portalspace.runtime import Address
from portalspace.sandbox import spot

READER, WRITER = Reader(Address), Writer(lambda address: address.name, lambda value: value)


@pytest.mark.parametrize(
    "name",
    [
        "os:system",
        "subprocess:Popen",
        "antigravity:fly",
        "portalspace.hosting.private_files:PrivateFile",
        "portalspace.actors.directory.slot:BodySlot",
    ],
)
def test_only_our_own_frozen_values_are_made_and_nothing_is_imported(name):
    modules = set(sys.modules)
    with pytest.raises(Unreadable, match="this release has no"):
        READER.read({"type": name, "fields": {}})
    assert set(sys.modules) == modules


def test_a_class_that_has_moved_or_lost_a_field_is_still_found():
    action = portalspace.MoveTo(spot(3, 4), within=2.0)
    data = WRITER.write(action)
    data["type"], data["fields"]["haste"] = "portalspace.world.orders:MoveTo", True
    assert READER.read(data) == action


def test_a_checksum_ignores_the_order_of_a_mapping_but_not_its_values():
    assert checksum({"a": 1, "b": 2}) == checksum({"b": 2, "a": 1}) != checksum({"a": 2, "b": 1})
