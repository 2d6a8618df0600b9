import pytest

from portalspace.net import names
from portalspace.net.names import ErrorCode, TextErrorCode, describe_error


@pytest.mark.parametrize(
    ("code", "text", "sentence"),
    [
        (0x0402, "", "The spell fizzled."),
        (0x0024, "", "You can't jump while in the air."),
        (0x04CC, "", "You have been in PK battle too recently."),
        (0x051B, "General", "You have entered the General channel."),
        (0x0052, "Al", "You fail to affect Al because they are not PK."),
        (0x002B, "{al}", "{al} cannot carry anymore."),
        (0x002B, "", "(unnamed) cannot carry anymore."),
        (0x053B, "Al, Bo", "List of banned characters: Al, Bo"),
        (0x046A, "", "The recipient does not want that item."),
        (0x046A, "Al", "Al doesn't know what to do with that."),
        (0x9999, "", "Error 0x9999."),
        (0x9999, "why", "Error 0x9999: why"),
    ],
)
def test_an_error_is_put_into_words(code, text, sentence):
    assert describe_error(code, text) == sentence


def test_every_error_has_words_and_shows_its_text_once():
    for code in ErrorCode:
        assert "0x" not in describe_error(code)
        assert "(unnamed)" not in describe_error(code)
    for code in TextErrorCode:
        assert describe_error(code, "§").count("§") == 1, code.name


def test_refusals_at_login_are_put_into_words():
    assert names.describe_character_error(0xD) == "The character is still in the world."
    assert names.describe_character_error(0x18) == "Subscription expired."
    assert names.describe_character_error(99) == "Character error 99."
    assert names.describe_creation_result(3) == "Another character has that name."
    assert names.describe_creation_result(99) == "Creation result 99."


def test_an_id_has_its_name_or_else_its_number():
    assert names.name_of(names.PropertyInt, 25) == "level"
    assert names.name_of(names.PropertyInt, 9001) == "9001"
