import os

import pytest

from portalspace import CredentialError
from portalspace.headless.credentials import Credential
from portalspace.headless.keyboard import LINE_LIMIT, Keyboard

unix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions and links")


def from_file(path, content=None, mode=0o600):
    if content is not None:
        path.write_bytes(content)
        path.chmod(mode)
    return Credential("file", str(path)).password(Keyboard())


def test_a_variable_must_be_set_and_not_empty(monkeypatch):
    credential = Credential("environment", "BOT_PASSWORD")
    monkeypatch.setenv("BOT_PASSWORD", " a b ")
    assert credential.password(Keyboard()) == " a b "
    monkeypatch.setenv("BOT_PASSWORD", "")
    with pytest.raises(CredentialError, match="BOT_PASSWORD"):
        credential.password(Keyboard())


def test_standard_input_gives_a_line_to_each_session(pipe):
    pipe(b"\xef\xbb\xbfone\r\n two")
    credential, keyboard = Credential("standardInput", "label"), Keyboard()
    assert [credential.password(keyboard), credential.password(keyboard)] == ["one", " two"]
    with pytest.raises(CredentialError, match="no line for label"):
        credential.password(keyboard)


def test_no_part_of_an_overlong_line_is_taken_for_a_line(pipe, caplog):
    pipe(b"x" * (2 * LINE_LIMIT + 5) + b"\nnext\n")
    assert list(iter(Keyboard().read_line, None)) == ["", "next"]
    assert "skipped a line" in caplog.text


def test_a_file_loses_its_byte_order_mark_and_line_ends(tmp_path):
    assert from_file(tmp_path / "p", b"\xef\xbb\xbfhunter2 \r\n\r\n") == "hunter2 "


@pytest.mark.parametrize(
    ("content", "mode", "cause"),
    [
        (None, 0, "cannot read"),
        (b"\n", 0o600, "one line"),
        (b"me\nhunter2", 0o600, "one line"),
        ("hunter2".encode("utf-16"), 0o600, "UTF-8"),
        pytest.param(b"hunter2", 0o640, "chmod 600", marks=unix_only),
    ],
)
def test_a_bad_file_is_refused_without_showing_it(tmp_path, content, mode, cause):
    with pytest.raises(CredentialError, match=cause) as raised:
        from_file(tmp_path / "p", content, mode)
    assert "hunter2" not in str(raised.value)


@unix_only
def test_a_link_is_refused(tmp_path):
    from_file(tmp_path / "p", b"hunter2")
    (tmp_path / "link").symlink_to(tmp_path / "p")
    with pytest.raises(CredentialError, match="not a link"):
        from_file(tmp_path / "link")


@pytest.mark.parametrize("password", ["hunter2", "HUNTER2!"])
def test_a_password_put_in_place_of_its_variable_is_not_shown(password):
    with pytest.raises(CredentialError, match="variable that `reference` names") as caught:
        Credential("environment", password).password(Keyboard())
    assert password not in str(caught.value)
