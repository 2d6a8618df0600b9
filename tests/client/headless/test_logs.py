import logging

import pytest

from portalspace.headless.logs import logging_at

FORGERY = "hi\n2026-01-01 00:00:00 error: forged\r\x1b[2J\u2028"


@pytest.mark.parametrize(("level", "has_traceback"), [(logging.INFO, False), (logging.DEBUG, True)])
def test_game_text_cannot_forge_a_record_or_drive_the_terminal(capsys, level, has_traceback):
    with logging_at(level):
        try:
            raise ValueError(FORGERY)
        except ValueError:
            logging.getLogger("my_bot").exception("heard %s", FORGERY)
    first, *rest = capsys.readouterr().err.splitlines()
    assert r"error: heard hi\n2026" in first
    assert bool(rest) == has_traceback
    assert all(line.startswith("    ") for line in rest)
    assert all(line.isprintable() for line in (first, *rest))
