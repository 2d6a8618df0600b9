import textwrap

import pytest

from portalspace.runtime import Authority
from portalspace.runtime.search import Diverged, Playback, Schedule, Step, Violation, replay
from tests.runtime.search.support import Play, bump
from tests.runtime.support import Do, Note, Write


class Bumped(Play):
    def build(self):
        writer, store = self.cast("writer", "store")
        writer.send(store.address, Write(Authority.of(epoch=1), "draft"))
        writer.after(1.5, Note(0))
        self.inject("bump", store.address, lambda: Do(bump))


BUMPED = Schedule("story", 0, (("fault", "bump", "store", ""),))


def test_the_terminal_shows_authorities_rejections_faults_and_time():
    assert str(replay(Bumped, BUMPED)) == textwrap.dedent("""\
        story: every invariant holds through 6 steps

              store
              |   writer
           1  !   |   FAULT bump Do(action=bump)
           2  |x--+   Write(value='draft') [epoch=1] REJECTED, epoch moved from 1 to 2
           3  +-->|   Rejected(Write(value='draft')) [epoch=1]
           4  :   :   (time passes to 1.500 s)
           5  |   +<' timer Note(value=0)
           6  :   :   (all is quiet, and faults stop)""")


def test_mermaid_tells_the_same_story():
    assert replay(Bumped, BUMPED).mermaid().split("\n    ")[:6] == [
        "sequenceDiagram",
        "participant a0 as store",
        "participant a1 as writer",
        "Note over a0: 1. FAULT bump Do(action=bump)",
        "a1-xa0: 2. Write(value='draft') [epoch=1] REJECTED, epoch moved from 1 to 2",
        "a0->>a1: 3. Rejected(Write(value='draft')) [epoch=1]",
    ]


def test_steps_are_plain_data():
    assert replay(Bumped, BUMPED).steps[1] == Step(
        2, 0.0, "message", "writer", "store", "Write", (("epoch", 1),), "epoch moved from 1 to 2"
    )


def test_a_schedule_that_no_longer_fits_says_where():
    entries = (*BUMPED.entries, ("message", "writer", "store", "Erase"))
    with pytest.raises(Diverged) as raised:
        replay(Bumped, Schedule("story", 0, entries))
    assert str(raised.value) == (
        "the schedule diverges at step 2: it expects Erase from writer to store, "
        "but the code now offers Write from writer to store"
    )


def test_text_stays_text_and_a_long_schedule_shows_its_end():
    nasty = "\x1b[2J<b>;\n%%"
    steps = tuple(Step(n, 0, "message", nasty, "b", rejected=nasty) for n in range(1, 101))
    playback = Playback(BUMPED, steps, Violation(nasty, nasty))
    assert "\x1b" not in str(playback)
    assert "(20 earlier steps)" in str(playback)
    assert playback.mermaid().splitlines()[1] == (
        "    participant a0 as #27;[2J#60;b#62;#59;#10;#37;#37;"
    )
