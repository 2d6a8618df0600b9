import http.client
import re
import urllib.parse

import pytest
from prometheus_client.parser import text_string_to_metric_families

from portalspace import ConfigError
from portalspace.swarm.metrics import serve_metrics
from portalspace.swarm.page import render_page
from portalspace.swarm.plots import Axis
from portalspace.swarm.terminal import live_table, print_report
from portalspace.swarm.thresholds import FIGURES
from portalspace.swarm.wording import number
from tests.client.swarm.support import builder_of, encoded, sample

HOSTILE = "<img src=x>[bold]\x1b[2J"


@pytest.fixture
def report():
    second = sample(
        latencies=encoded(echo=[0.25]), errors={HOSTILE: 3}, failed_actions={"pick_up": 2}
    )
    return builder_of(second, second, behaviour=HOSTILE).report()


def test_the_page_stands_alone_and_keeps_text_as_text(report):
    page = render_page(report)
    assert page.count(r"&lt;img src=x&gt;[bold]\x1b[2J") == 4
    assert not re.search(r"<img|<script|<link|https?:|url\(", page)
    assert re.search("<tr><td>pick_up<small>An action.*?</td><td>0</td><td>2</td>", page)
    assert 'aria-label="Echo, p99 in ms"' in page


def test_a_run_with_no_samples_still_has_a_page():
    assert "<dt>in the world</dt><dd>0<small>" in render_page(builder_of().report())


def test_the_page_explains_every_figure_that_can_be_limited():
    page = render_page(builder_of(sample(), limits=[f"{each}=1" for each in FIGURES]).report())
    assert [each for each in FIGURES if not re.search(rf"<td>{each}<small>\w", page)] == []


def test_the_terminal_keeps_text_as_text(report, capsys):
    print_report(report)
    out = capsys.readouterr().out
    assert r"3 x <img src=x>[bold]\x1b[2J" in out
    assert re.search(r"echo +2 +- +0.25", out)


@pytest.mark.parametrize("on_terminal", [True, False])
def test_the_live_table_is_for_a_terminal_alone(report, capsys, monkeypatch, on_terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(on_terminal)))
    monkeypatch.setenv("TERM", "xterm")
    with live_table() as show:
        show(report)
    out, err = capsys.readouterr()
    assert (out, "Holding" in err) == ("", on_terminal)


def test_metrics_are_served_on_loopback(report):
    with serve_metrics(0) as metrics:
        metrics.show(report)
        url = urllib.parse.urlsplit(metrics.url)
        connection = http.client.HTTPConnection(url.hostname, url.port)
        connection.request("GET", url.path)
        text = connection.getresponse().read().decode()
        connection.close()
        with pytest.raises(ConfigError, match="cannot serve metrics"), serve_metrics(url.port):
            pass
    values = {
        (each.name.removeprefix("portalspace_swarm_"), *each.labels.values()): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert url.hostname == "127.0.0.1"
    assert values["clients", "in_world"] == 10
    assert values["latency_seconds", "echo", "0.99"] == 0.00025
    assert values["failed_actions_total", "pick_up"] == 2


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (0.01234, "0.0123"), (20, "20"), (99.99, "100"), (2500, "2,500")]
)
def test_numbers_are_short(value, text):
    assert number(value) == text


@pytest.mark.parametrize("highest", [0, 0.003, 1, 5, 17, 50, 2000, 86_400])
def test_an_axis_reaches_its_highest_value_in_few_steps(highest):
    ticks = Axis.reaching(highest).ticks
    assert ticks[-1] >= highest
    assert 3 <= len(ticks) <= 6
