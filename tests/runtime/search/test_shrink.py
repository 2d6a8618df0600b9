import pytest

from portalspace.runtime.search import Violation, explore
from tests.runtime.search.support import Needle, Play
from tests.runtime.support import Note


@pytest.mark.parametrize("seed", range(3))
def test_only_the_steps_that_matter_remain(seed):
    steps = explore(Needle, seed=seed).failure.steps
    assert [(step.sender, step.receiver) for step in steps] == [("fast", "sink")] * 25


@pytest.mark.parametrize("seed", range(3))
def test_a_stall_keeps_only_the_faults_that_cause_it(seed):
    class Stall(Play):
        def build(self):
            [self.actor] = self.cast("actor")
            self.actor.after(1, Note("done"))
            for number in range(6):
                self.inject(f"noise {number}", self.actor.address, lambda: Note(0))
            armed = self.fault("arm", lambda: None)
            self.fault("stop", lambda: self.dispatcher.stop(self.actor.address), after=armed)

        def check_end(self):
            if "done" not in self.actor.seen:
                raise Violation("the work is done")

    steps = explore(Stall, seed=seed).failure.steps
    assert [step.sender or step.kind for step in steps] == ["arm", "stop", "end"]


def test_shrinking_does_not_wander_to_another_invariant():
    class Two(Needle):
        def check(self):
            if "slow" in self.sink.seen[3:]:
                raise Violation("slow is early")

        def check_end(self):
            raise Violation("some other thing")

    failures = [explore(Two, seed=seed).failure for seed in range(6)]
    lengths = {len(f.steps) for f in failures if f.violation.invariant == "slow is early"}
    assert lengths == {4}
