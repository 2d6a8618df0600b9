import pytest

from portalspace.net import messages as m


def turbine(text):
    return m.TurbineChatRequest(room=2, text=text, sender_guid=1, chat_type=2)


@pytest.mark.parametrize(
    "message",
    [
        m.Talk("café"),
        m.TellRequest("hello", target="René"),
        m.CharacterCreate(account="me", name="René"),
    ],
)
def test_client_text_outside_ascii_is_refused_with_the_character(message):
    with pytest.raises(m.UnreadableText, match="only ASCII text, and character 4 is 'é'"):
        m.encode(message)


def test_text_can_be_checked_before_it_is_sent():
    m.check_text("plain\n" * 10_000)
    with pytest.raises(m.UnreadableText, match="character 1 is '€'"):
        m.check_text("€5")
    with pytest.raises(m.UnreadableText, match="65535 characters"):
        m.check_text("x" * 0xFFFF)


def test_text_that_another_client_sent_outside_ascii_still_decodes():
    data = m.encode(m.Talk("cafe")).replace(b"cafe", b"caf\xe9")
    assert m.decode_client(data) == m.Talk("café")


def test_server_text_outside_windows_1252_becomes_question_marks():
    assert m.decode_server(m.encode(m.SystemChat("é世"))).text == "é?"


def test_turbine_chat_carries_any_character_up_to_its_limit():
    longest = turbine("🙂" * 127 + "世")
    assert m.decode_client(m.encode(longest)) == longest
    with pytest.raises(m.UnreadableText, match="256 characters"):
        m.encode(turbine("🙂" * 128))


def test_a_long_turbine_line_decodes_despite_the_length_that_ace_writes():
    line = m.TurbineChat(room=2, sender="Al", text="x" * 300, sender_guid=7, chat_type=2)
    data = m.encode(line)
    as_ace_writes = data.replace(b"\x81\x2cx", b"\x80\x2cx")
    assert as_ace_writes != data
    assert m.decode_server(as_ace_writes) == line
