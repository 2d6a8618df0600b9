"""A failure names the two messages that raced."""

import dataclasses
import textwrap

from examples.find_a_race import Unguarded
from portalspace.actors.protocol.lifetime import Captured
from portalspace.runtime.search import Schedule, explore, replay
from portalspace.runtime.search.values import text_of
from tests.runtime.search.support import Needle, Play
from tests.runtime.support import Do, Note


def test_the_terminal_names_both_messages_and_the_version_that_moved():
    assert str(explore(Unguarded).failure).endswith(
        textwrap.dedent("""\
           1  !   |   FAULT rebirth Create  (too soon)
           2  +-->|   Prepare [incarnation=1]
           3  |<--+   Install(built_for=1)  (overtaken)

        The race is at step 1; the other order passes.
          delivered:    the fault rebirth, Create to directory
          still queued: Prepare [incarnation=1] from directory to publisher
          overtaken:    Install(built_for=1) from publisher to directory
          version:      incarnation moved from 1 to 2""")
    )


def test_the_overtaken_message_may_never_have_been_delivered():
    race = explore(Needle, schedules=100).failure.race
    assert race.rows() == [
        ("delivered", "Note(value=24) from fast to sink"),
        ("still queued", "Note(value='slow') from slow to sink"),
    ]


def test_the_queued_message_is_the_one_that_leads_to_the_overtaken():
    class Detour(Play):
        def build(self):
            self.sink, relay, idler = self.cast("sink", "relay", "idler")
            tell, sink = self.dispatcher.tell, self.sink.address
            tell(relay.address, Do(lambda me: me.send(sink, Note("first"))))
            tell(idler.address, Note("chatter"))
            tell(sink, Note("second"))

        def check_end(self):
            assert self.sink.seen == ["first", "second"]

    too_soon = ("message", "outside", "sink", "Note")
    race = replay(Detour, Schedule("detour", 0, (too_soon,))).race
    assert (race.queued.receiver, race.overtaken.sender) == ("relay", "relay")


def test_a_failure_in_every_order_has_no_race():
    class Doomed(Play):
        def build(self):
            first, second = self.cast("first", "second")
            self.dispatcher.tell(first.address, Note(0))
            self.dispatcher.tell(second.address, Do(lambda me: 1 / 0))

    assert explore(Doomed).failure.race is None


def test_values_are_brief_and_hold_no_secret_or_address():
    @dataclasses.dataclass
    class Login:
        user: object
        password: str
        token: str = dataclasses.field(repr=False)

    assert text_of(Login({2, 1}, "hunter2", "hunter3")) == "Login(user={1, 2}, password=...)"
    assert text_of({"Password": "hunter2", "at": object()}) == "{'Password': ..., 'at': object}"
    assert text_of(list(range(10**4))) == "[0, 1, 2, 3, 4, 5, ...]"
    assert len(text_of("long" * 99)) == 100
    assert text_of(Captured(b"a tell")) == ""
