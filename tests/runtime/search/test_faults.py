"""Crashes, restarts, and messages that are lost, doubled or held up."""

import pytest

from portalspace.runtime.search import Violation, explore
from portalspace.runtime.search.exhaustive import Exhaustive
from tests.runtime.search.support import Play, every_run
from tests.runtime.support import Do, Note, Puppet


def endings(scenario):
    return {str(run.fingerprint()) for run in every_run(scenario, Exhaustive()) if run.over}


class Letters(Play):
    def build(self):
        self.writer, self.reader = self.cast("writer", "reader")
        self.link = self.writer.address, self.reader.address
        self.writer.send(self.reader.address, Note(1))
        self.writer.send(self.reader.address, Do(lambda me: me.seen.append(2)))
        self.go_wrong()

    def fingerprint(self):
        return self.dispatcher.actor_at(self.link[1]).seen


@pytest.mark.parametrize(
    ("go_wrong", "expected"),
    [
        (lambda s: s.drop("lost", *s.link), [[1, 2], [1], [2]]),
        (lambda s: s.drop("lost", *s.link, only=Do), [[1, 2], [1]]),
        (lambda s: s.drop("b", *s.link, after=s.drop("a", *s.link)), [[1, 2], [1], [2], []]),
        (lambda s: s.drop("lost", *reversed(s.link)), [[1, 2]]),
        (lambda s: s.double("twice", *s.link, only=Note), [[1, 2], [1, 1, 2], [1, 2, 1]]),
        (lambda s: s.restart("reboot", s.link[1], Puppet), [[1, 2], [2], []]),
        (
            lambda s: s.restart("up", s.link[1], Puppet, after=s.crash("down", s.link[1])),
            [[1, 2], [2], []],
        ),
    ],
)
def test_what_the_reader_can_end_up_with(go_wrong, expected):
    scenario = type("Faulty", (Letters,), {"go_wrong": go_wrong})
    assert endings(scenario) == set(map(str, expected))
    assert explore(scenario, schedules=60).outcomes == len(expected)


def test_a_crash_takes_the_timers_and_skips_on_stop_and_a_restart_calls_on_start():
    lives = []

    class Daemon(Puppet):
        def on_start(self):
            lives[-1].append("start")
            self.after(1, Do(lambda _: lives[-1].append("tick")))

        def on_stop(self):
            lives[-1].append("stop")

    class Supervised(Play):
        def build(self):
            lives.append([])
            self.cast()
            self.restart("reboot", self.dispatcher.spawn(Daemon(), "daemon"), Daemon)

    assert explore(Supervised, "exhaustive").complete
    assert {" ".join(life) for life in lives} == {
        "start tick",
        "start start tick",
        "start tick start tick",
    }


@pytest.mark.parametrize("strategy", ["pct", "random", "exhaustive"])
def test_a_crash_lands_late_in_a_long_job(strategy):
    def copy(me):
        me.seen.append(0)
        if len(me.seen) < 40:
            me.send(me.address, Do(copy))

    class Copying(Play):
        def build(self):
            [self.copier] = self.cast("copier")
            self.dispatcher.tell(self.copier.address, Do(copy))
            self.crash("crash", self.copier.address)

        def check_end(self):
            if 36 <= len(self.copier.seen) < 40:
                raise Violation("no half-written copy")

    assert not any(explore(Copying, strategy, seed=seed, shrink=False) for seed in range(3))


@pytest.mark.parametrize("strategy", ["pct", "exhaustive"])
def test_a_timeout_races_its_reply_however_many_timers_come_between(strategy):
    class Request(Play):
        horizon = 6

        def build(self):
            self.client, server, clock = self.cast("client", "server", "clock")
            self.client.send(server.address, Do(lambda me: me.reply(Note("reply"))))
            self.client.after(5, Note("timeout"))
            for second in (1, 2, 3):
                clock.after(second, Note(second))

        def check_end(self):
            assert self.client.seen[0] == "reply"

    race = explore(Request, strategy).failure.race
    assert (race.delivered.text, race.overtaken.text) == (
        "Note(value='timeout')",
        "Note(value='reply')",
    )
    assert explore(Request.using(slack=0), "exhaustive").bounds == ("a slack of 0 s",)


def test_a_fault_on_a_link_that_carries_nothing_is_named():
    class Misaddressed(Play):
        def build(self):
            writer, reader = (each.address for each in self.cast("writer", "reader"))
            self.dispatcher.post(writer, reader, Note(1))
            self.drop("lost", writer, reader)
            self.drop("lost answer", reader, writer)

    assert explore(Misaddressed, "exhaustive").bounds == ("no message for 'lost answer'",)
