import pytest

from portalspace.sandbox import Settings


def test_a_mistyped_world_is_refused_in_one_line():
    with pytest.raises(
        ValueError, match=r"^'world' must be one of town, empty, spread, academy: 'emty'$"
    ):
        Settings(world="emty")
