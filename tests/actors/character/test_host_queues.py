"""Each host's queue: in order, retried, and in nobody else's way."""

from itertools import accumulate

import pytest

from portalspace.actors.character import host_queues
from portalspace.actors.character.host_queues import GLIMPSES, RECEIPT_RETRIES
from portalspace.actors.events.entities import Placed, Spawned
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.using.actions import Use
from portalspace.actors.protocol.hosts import Attach, Detach, Glimpse, Receipt
from portalspace.net import messages as m
from portalspace.runtime import handles
from tests.actors.character.support import APPLE, ME, Play
from tests.actors.directory.support import Witness, position


class Flaky(Witness):
    """Fails so many times at each line that `failures` names."""

    def __init__(self, **failures):
        super().__init__()
        self.failures, self.tries, self.errors = failures, [], []

    def on_event(self, event):
        if isinstance(event, Notice) and event.text in self.failures:
            self.tries.append(self.now)
            if self.failures[event.text]:
                self.failures[event.text] -= 1
                raise OSError("no display")
        super().on_event(event)

    def on_detached(self, error):
        self.errors.append(str(error))


class Stuck(Flaky):
    @handles(Receipt)
    def _on_receipt(self, receipt):
        self.tries.append(self.now)


def attach(play, host):
    address = play.dispatcher.spawn(host, "guest")
    host.bind(play.crew.session, play.crew.character)
    play.dispatcher.tell(play.crew.character, Attach(address))
    play.wait(0)
    return host


def say(play, lines):
    play.queue(*map(m.SystemChat, lines))
    play.wait(0)


def lines(host):
    return "".join(event.text for event in host.events if isinstance(event, Notice))


def test_a_late_host_is_told_what_exists_and_has_the_whole_picture():
    play = Play()
    guest = attach(play, Witness())
    story = [(type(event), event.entity.guid) for event in guest.events]
    assert (set(story[:-1]), story[-1]) == ({(Spawned, ME), (Spawned, APPLE)}, (Placed, ME))
    assert guest.snapshot is play.host.snapshot


def test_a_failing_host_resumes_where_it_failed_and_stalls_no_other():
    play = Play()
    guest = attach(play, Flaky(b=3))
    say(play, "abcd")
    assert (lines(guest), lines(play.host)) == ("a", "abcd")
    play.wait(5)
    assert lines(guest) == "abcd"
    assert guest.tries == pytest.approx([0, *accumulate((0.05, 0.1, 0.2))])
    assert play.timers() is None


def test_progress_forgives_earlier_failures():
    play = Play()
    guest = attach(play, Flaky(a=RECEIPT_RETRIES.limit, b=RECEIPT_RETRIES.limit))
    say(play, "ab")
    play.wait(10)
    assert (lines(guest), guest.errors) == ("ab", [])


def test_a_host_that_keeps_failing_is_detached_and_told_why():
    play = Play()
    guest = attach(play, Flaky(a=99))
    say(play, "a")
    play.wait(10)
    say(play, "b")
    assert guest.errors == ["guest failed 6 times in a row: OSError: no display"]
    assert (lines(guest), lines(play.host)) == ("", "ab")


def test_a_host_that_never_answers_is_offered_one_receipt_and_then_detached(monkeypatch):
    monkeypatch.setattr(host_queues, "EVENT_LIMIT", 20)
    play = Play()
    guest = attach(play, Stuck())
    for line in "x" * 21:
        say(play, line)
    assert (len(guest.tries), guest.errors) == (1, ["guest fell more than 20 events behind"])
    assert lines(play.host) == "x" * 21


def test_an_outcome_is_for_its_host_alone_and_leaving_abandons_the_rest():
    play = Play()
    guest = attach(play, Witness())
    first, _, _ = (guest.perform(Use(play.target(APPLE))) for _ in range(3))
    play.wait(0)
    play.hear(m.UseDone())
    assert (guest.events[-1].request, play.host.events) == (first, [])
    play.dispatcher.tell(play.crew.character, Detach(guest.address))
    play.wait(0)
    play.hear(m.UseDone(), m.SystemChat("a"))
    assert (len(play.sent_of(m.UseItem)), len(play.character.actions), lines(guest)) == (2, 0, "")


def test_a_host_that_keeps_up_gets_only_so_many_snapshots_unanswered():
    class Quick(Witness):
        _only_passes_on = True
        mail = ""

        def on_snapshot(self, snapshot):
            self.mail += "R"

        @handles(Glimpse)
        def _on_glimpse(self, glimpse):
            self.mail += "g"

    play = Play()
    host = attach(play, Quick())
    where = play.entities[ME].position
    for stamp in range(1, GLIMPSES + 3):
        play.hear(position(ME, where, stamp))
    play.hear(m.SystemChat("Hello", 0))

    assert host.mail == "R" + "g" * GLIMPSES + "RgR"
