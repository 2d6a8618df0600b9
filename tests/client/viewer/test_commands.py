"""`--view`, from a real command line."""

import http.client
import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

from tests import checkout
from tests.client.cli.support import invoke
from tests.client.viewer.support import MAIN, TIMEOUT

RACE = f"{checkout.EXAMPLES / 'find_a_race.py'}:Unguarded"


def test_a_saved_schedule_is_served(tmp_path, capsys):
    assert invoke(capsys, "explore", RACE, "--save", tmp_path).code == 1
    (saved,) = tmp_path.iterdir()
    command = [sys.executable, "-c", MAIN, "explore", "--replay", saved, "--view"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            url = urlsplit(re.search(r"http://\S+", process.stderr.readline())[0])
            connection = http.client.HTTPConnection(url.netloc, timeout=TIMEOUT)
            connection.request("GET", f"{url.path}schedule.json")
            schedule = json.load(connection.getresponse())
            connection.close()
        finally:
            process.terminate()
    assert schedule["violation"]["invariant"] == "a body belongs to its own incarnation"
    assert schedule["steps"][-1]["message"] == "Install"


def test_a_search_has_nothing_to_view(capsys):
    assert "needs --replay" in invoke(capsys, "explore", "--view").error(2)


def test_without_the_extra_the_command_says_what_to_install(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "hypercorn.config", None)
    monkeypatch.delitem(sys.modules, "portalspace.viewer.server", raising=False)
    assert "'viewer' extra" in invoke(capsys, "demo", "--view", "--json").error(3)
