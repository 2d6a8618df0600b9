"""Loading and planning in the maze of the indoor conformance set, and a route over hills.

Memory is the peak that tracemalloc sees, in a run of its own, since tracing slows the code.
"""

import json
import math
import os
import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.figure import Figure
from portalspace.hosting.dats import open_files
from portalspace.world.dat import land
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.setups import SetupEntry
from portalspace.world.dat.writing import geometry_of
from portalspace.world.navigation.planner import Planner
from portalspace.world.navigation.route import Route
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, CylSphere, Setup
from portalspace.world.vectors import ZERO, Frame, Vec3

_OWN_SET = Path(__file__).parent.parent / "tests" / "data"
_TREE, _SCENE = 0x02000100, 0x12000001


def figures(quick: bool) -> Iterator[Figure]:
    folder = Path(os.environ.get("PORTALSPACE_CONFORMANCE") or _OWN_SET, "indoors")
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    maze = int(expected["maze"], 16)
    ends = [
        [Position.parse(row[end]["loc"]) for end in ("from", "to")]
        for row in sorted(expected["routes"], key=lambda row: -row.get("length", 0))
        if int(row["from"]["cell"], 16) >> 16 == maze
    ]

    def load() -> int:
        return len(DatGeometry(*open_files(folder)).site(maze).rooms)

    def plan_all() -> list[float]:
        """The longest comes first, and pays for the loading."""
        planner = Planner(DatGeometry(*open_files(folder)))
        return [_cpu(planner.plan, HUMAN.shape(), *pair) for pair in (ends[-2:] if quick else ends)]

    yield Figure(f"Loading a maze of {load()} cells", _cpu(load), " s", at_most=1)
    yield Figure("  memory", _peak_mib(load), " MiB", at_most=10)
    first, *later = plan_all()
    yield Figure("The maze's longest route, loading included", first, " s", at_most=2)
    median, worst = 1000 * statistics.median(later), 1000 * max(later)
    yield Figure(f"  {len(later)} later routes: median", median, " ms", at_most=50)
    yield Figure("  the slowest of them", worst, " ms", at_most=50)
    if not quick:
        yield Figure("  memory, loading included", _peak_mib(plan_all), " MiB", at_most=15)
    yield from _over_hills(200 if quick else 2000)


def _over_hills(metres: float) -> Iterator[Figure]:
    """The hills have cliffs and trees, and are read from DAT records as the search gets there."""
    geometry, start = _hills(int(metres / 192) + 4), Position(0x41410001, Vec3(100.0, 100.0))
    goal = start.moved(Vec3(0.8 * metres, 0.6 * metres))
    began = time.process_time()
    route = Planner(geometry).plan(HUMAN.shape(), start, goal, any_height=True)
    seconds = time.process_time() - began
    assert isinstance(route, Route), route
    yield Figure(f"A route of {route.length:,.0f} m over hills", seconds, " s", at_most=1)


def _hills(side: int) -> DatGeometry:
    def height(i: int, j: int) -> int:
        swell = math.sin(i / 3.1) * math.cos(j / 4.3) + 0.5 * math.sin((i + 2 * j) / 3.7)
        return round(60 + 28 * swell)

    tree = land.SceneObject(_TREE, Frame(Vec3(2, 3)), 0.5, (9, 9), (0.8, 1.5), 360)
    portal = {
        land.REGION_ID: land.Region(scene_types=((_SCENE,),), terrain_types=((0,),)),
        _SCENE: land.Scene((tree, tree._replace(frame=Frame(Vec3(-11, -10))))),
        _TREE: SetupEntry(Setup((), (CylSphere(ZERO, 0.5, 7),), 2, 8, 0, 0)),
    }
    cell = {
        land.landblock_entry_id(0x4040 + (column << 8 | row)): land.LandblockEntry(
            heights=bytes(height(8 * column + i, 8 * row + j) for i in range(9) for j in range(9))
        )
        for column in range(side)
        for row in range(side)
    }
    return geometry_of(portal, cell)


def _cpu(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def _peak_mib(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
