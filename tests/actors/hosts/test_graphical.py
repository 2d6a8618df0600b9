"""The camera and the shadow move together or not at all, even when putting them back fails."""

import pytest

from portalspace.actors.hosts.graphical import GraphicalHost
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.script import HERE, PLAYER, THERE, create
from tests.actors.set_position.support import Bench


class Renderer(GraphicalHost):
    """`drawn` is where its camera really points. Calls fail in the order of `failures`."""

    def __init__(self):
        super().__init__()
        self.failures, self.drawn = [], None

    def aim_camera(self, camera):
        self._call("camera")
        super().aim_camera(camera)
        self.drawn = camera and camera.focus

    def cast_shadow(self, shadow):
        self._call("shadow")
        super().cast_shadow(shadow)

    def _call(self, part):
        if self.failures[:1] == [part]:
            raise RuntimeError(f"the {self.failures.pop(0)} is broken")


class Screened(Bench):
    host_types = (Renderer,)


@pytest.mark.parametrize("failures", [["shadow"], ["shadow", "camera"]], ids=" then ".join)
def test_a_failed_move_is_rolled_back_and_tried_again(failures):
    bench = Screened()
    bench.given(create(PLAYER))
    (screen,) = bench.hosts
    screen.failures, rollback_fails = list(failures), len(failures) > 1

    bench.given(script.teleport(PLAYER, THERE))

    assert screen.camera.focus == screen.shadow.position
    assert screen.camera.focus.distance_to(HERE) < 0.01
    assert screen.is_in_doubt == rollback_fails
    assert screen.drawn.distance_to(THERE if rollback_fails else HERE) < 0.01
    bench.wait(1)
    assert screen.drawn == screen.camera.focus == screen.shadow.position
    assert screen.drawn.distance_to(THERE) < 0.01
    assert (screen.is_in_doubt, screen.camera.cuts) == (False, 2)
