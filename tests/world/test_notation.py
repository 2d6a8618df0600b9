import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace.world.position import InvalidPosition, Position
from portalspace.world.vectors import Quat, Vec3
from tests.world.support import ROOM, at


def test_outdoors_prints_map_coordinates_and_indoors_the_loc_text():
    assert str(at(84, 7.1)) == "42.1N, 33.6E"
    assert str(Position(ROOM, Vec3(1, -2, 94.005)).facing(0)) == (
        "0xA9B40100 [1.000000 -2.000000 94.004997] 1.000000 0.000000 0.000000 0.000000"
    )


def test_a_coordinate_that_rounds_to_zero_has_one_spelling():
    assert str(Position.parse("0.01S, 0.01W")) == "0.0N, 0.0E"


@pytest.mark.parametrize(
    "text",
    [
        "42.1N, 33.6E",
        "42.1n 33.6e",
        "42.1N33.6E",
        "33.6E,42.1N",
        "\ufeff 42.1 N ,\t33.6\N{NO-BREAK SPACE}E\r\n",
        "42,1N, 33,6E",
        "42,1n,33,6e",
        "(42.1N / 33.6E).",
        "42.1° North; 33.6° East",
        '"42.10N, 33.60E"',
        "@tele 42.1n, 33.6e",
        "42.1N x 33.6E",
        "42.1nX33.6e",
        "42.1N \N{MULTIPLICATION SIGN} 33.6E",
        "42.1N by 33.6E",
        "42.1 N. - 33.6 E.",
        "<42.1N|33.6E>",
        "N42.1 E33.6",
        "East 33.6, North 42.1",
        "Coords: 42.1N and 33.6E",
        "Your location is: 42.1N, 33.6E",
    ],
)
def test_spellings_of_map_coordinates(text):
    assert Position.parse(text) == Position(0xA9B40019, Vec3(84, 12, 0))


@pytest.mark.parametrize(
    ("text", "cell", "x", "y"),
    [
        ("0.05N, 101.9505W", 0x007F0005, 0, 96),
        ("102.0S, 102.0W", 0x00000001, 0, 0),
        ("102.05N, 102.1E", 0xFEFE0040, 192, 192),
    ],
)
def test_a_spot_a_hair_outside_the_map_is_brought_to_its_edge(text, cell, x, y):
    position = Position.parse(text)
    assert (position.cell, position.origin) == (cell, pytest.approx((x, y, 0), abs=0.01))


def test_map_coordinates_take_the_height_they_are_given_and_loc_text_keeps_its_own():
    assert Position.parse("42.1N, 33.6E", height=94).origin.z == 94
    assert Position.parse("0xA9B40019 84 7 3", height=94).origin.z == 3


@pytest.mark.parametrize(
    "text",
    [
        "0xA9B40019 [84.000000 7.500000 -9.000000] 1.000000 0.000000 0.000000 0.000000",
        "12:03:44 Your location is: 0xA9B40019 [84.0 7.5 -9.0] 1.0 0.0 0.0 0.0\r\n",
        "@teleloc a9b40019 84 7.5 -9",
        "0XA9B40019[84,7.5,-9]",
        "A9B40019, 84, 7.5, \N{MINUS SIGN}9",
        "0xA9B40019 [84,000000 7,500000 -9,000000] 1,000000 0,000000 0,000000 0,000000",
        "0xA9B40019 [84,0; 7,5; -9,0]",
        "0xA8B40001 [276 7.5 -9e0]",
    ],
)
def test_spellings_of_loc_text(text):
    assert Position.parse(text) == Position(0xA9B40019, Vec3(84, 7.5, -9))


def test_the_rotation_is_read_with_w_first():
    assert Position.parse("0x1D90108 [1 2 3] 0.6 0 0 -0.8").rotation == Quat(0.6, 0, 0, -0.8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "such as '42.1N, 33.6E'"),
        ("42.1, 33.6", "such as '42.1N, 33.6E'"),
        ("-42.1N, 33.6E", "such as"),
        ("42.1N, 33.6S", "one N or S coordinate and one E or W"),
        ("42.1N -33.6E", "such as"),
        ("42.1N, 102.2W", "off the map"),
        ("142.1N, 33.6E", "off the map"),
        ("0xA9B40019 [84 7]", "3 or 7 numbers"),
        ("0xA9B40019 [84 7 9] 1 0", "3 or 7 numbers"),
        ("0xA9B40019 [84 nan 9]", "'nan' in the @loc text is not a number"),
        ("0xA9B40019 [84 7 1e999]", "not finite"),
        ("0xA9B40000 [84 7 9]", "no cell 0xA9B40000"),
        ("0xA9B40019 [84 7 9] 0 0 0 0", "rotation"),
        ("0x00000001 [-5 7 9]", "past the world's edge"),
        ("1" * 301, "at most 300 characters"),
    ],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(InvalidPosition, match=cause):
        Position.parse(text)


@given(st.floats(-32000, 16000), st.floats(-34000, 14000))
def test_printed_coordinates_lead_back_to_within_half_a_cell(x, y):
    east, north, _ = at(x, y).offset_to(Position.parse(str(at(x, y))))
    assert max(abs(east), abs(north)) <= 12.001


@given(
    st.sampled_from(["", "0xA9B40019 1 2 ", "4N "]), st.text("0123456789.,-+ eENSWx[]") | st.text()
)
def test_any_text_gives_a_valid_position_or_the_typed_error(start, rest):
    with contextlib.suppress(InvalidPosition):
        assert Position.parse(start + rest).is_valid
