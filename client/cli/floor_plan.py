"""Draws a route over the floor plan around it, as SVG. A unit is a metre, and north is up."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from portalspace.world import cells
from portalspace.world.cells import CELL_SIZE
from portalspace.world.collision.meshes import Piece
from portalspace.world.collision.sites import Site, site_of
from portalspace.world.collision.solids import Box, Face
from portalspace.world.geometry import Geometry, GeometryUnavailable
from portalspace.world.navigation.route import Route, Unreachable
from portalspace.world.navigation.walker import Spot, corner_of
from portalspace.world.position import Position
from portalspace.world.terrain import Landblock
from portalspace.world.vectors import Vec3

_PIXELS = 1000
_MARGIN = 12.0
# A room counts as on the route's level if it comes this close to the route's height nearby.
_HEADROOM = 1.0
_STYLE = """
* { stroke-linejoin: round; stroke-linecap: round; vector-effect: non-scaling-stroke }
.floor { fill: #e4dccb; stroke: #e4dccb } .wall { fill: none; stroke: #3b3630; stroke-width: 1.5 }
.object .floor, circle.wall { fill: #b9ad96 } .other { opacity: 0.16 }
.land { fill: #e3ecd9; stroke: #d5e0c9 } .steep { fill: #a89f94 } .water { fill: #b7d4e8 }
.walk, .jump { fill: none; stroke: #c8332b; stroke-width: 2.5 } .jump { stroke-dasharray: 2 5 }
.start { fill: #1d7a3e } .goal { fill: #1f4fa8 } .nearest { fill: #c8332b }
text { font-family: sans-serif; fill: #222; stroke: #fff; stroke-width: 3; paint-order: stroke }
"""


def draw(geometry: Geometry, start: Position, goal: Position, found: Route | Unreachable) -> str:
    marks = {"start": start, "goal": goal}
    if isinstance(found, Route):
        waypoints, title = found.waypoints, f"A route of {found.length:,.1f} m"
    else:
        waypoints, title = (), f"No route: {found.reason.value}"
        marks |= {"nearest": found.nearest} if found.nearest else {}
    path = [_point(each.position) for each in waypoints]
    near = [each for each in marks.values() if cells.landblocks_apart(start.cell, each.cell) < 32]
    view = Box.around(path + list(map(_point, near))).grown(_MARGIN)
    width, height = view.east - view.west, view.north - view.south
    pixel = max(width, height) / _PIXELS
    shapes = list(_surroundings(geometry, start, view, path or [_point(start), _point(goal)]))
    for (first, second), waypoint in zip(itertools.pairwise(path), waypoints[1:], strict=True):
        shapes.append(_shape("polyline", "jump" if waypoint.jump else "walk", (first, second)))
    for name, position in marks.items():
        at = _point(position)
        shapes += [_circle(name, at, 6 * pixel), _text(name, at.plus(Vec3(9 * pixel)), pixel)]
    bar = 10 ** math.floor(math.log10(width / 3))
    foot = Vec3(view.west + 12 * pixel, view.south + 12 * pixel)
    shapes += [
        _shape("polyline", "wall", (foot, foot.plus(Vec3(bar)))),
        _text(f"{bar} m", foot.plus(Vec3(0.0, 6 * pixel)), pixel),
        _text(title, Vec3(foot.x, view.north - 24 * pixel), pixel),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width / pixel:.0f}"'
        f' height="{height / pixel:.0f}" style="background: #fff"'
        f' viewBox="{view.west:.2f} {-view.north:.2f} {width:.2f} {height:.2f}">\n'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>\n"
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _surroundings(
    geometry: Geometry, start: Position, view: Box, path: list[Vec3]
) -> Iterator[str]:
    sites = list(_sites(geometry, start, view))
    for site in sites:
        if site.terrain and not site.is_dungeon:
            yield from _terrain(site.terrain, view)
    legs = [Box.around(leg).grown(_HEADROOM) for leg in itertools.pairwise(path)]
    passed: list[tuple[float, str]] = []
    others: list[tuple[float, str]] = []
    for site in sites:
        corner = Vec3(*corner_of(site.landblock << 16))
        for room in site.rooms:
            if room and room.walls and _is_seen(box := room.walls.box.moved(corner), view):
                is_passed = any(box.meets(leg._replace(bottom=leg.bottom + 1.5)) for leg in legs)
                drawn = [*_piece(room.walls, corner), *_objects(room.objects, corner)]
                (passed if is_passed else others).append((box.bottom, "".join(drawn)))
        outdoors = {id(piece): piece for tile in site.tiles for piece in tile.pieces}.values()
        seen = [piece for piece in outdoors if _is_seen(piece.box.moved(corner), view)]
        yield from _objects(seen, corner)
    yield from ('<g class="other">', *(drawn for _, drawn in sorted(others)), "</g>")
    yield from (drawn for _, drawn in sorted(passed))


def _sites(geometry: Geometry, start: Position, view: Box) -> Iterator[Site]:
    def span(low: float, high: float) -> range:
        first, last = (int(edge // cells.LANDBLOCK_SIZE) for edge in (low, high))
        return range(max(first, 0), min(last + 1, cells.LANDBLOCKS_PER_SIDE))

    across = itertools.product(span(view.west, view.east), span(view.south, view.north))
    for landblock in dict.fromkeys([start.landblock, *(i << 8 | j for i, j in across)]):
        with contextlib.suppress(GeometryUnavailable):
            site = site_of(geometry, landblock)
            is_own = landblock == start.landblock
            if site and (is_own or not site.is_dungeon):
                yield site
            if site and is_own and site.is_dungeon:
                return


def _terrain(landblock: Landblock, view: Box) -> Iterator[str]:
    corner = Vec3(*corner_of(landblock.id << 16))
    for i, j in itertools.product(range(cells.CELLS_PER_SIDE), repeat=2):
        sw, se, ne, nw = (
            Vec3(i + a, j + b).scaled(CELL_SIZE) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))
        )
        if _is_seen(Box.around([sw, ne]).moved(corner), view):
            rises = landblock.splits_northeast(i, j)
            for half in ((sw, se, ne), (sw, ne, nw)) if rises else ((sw, se, nw), (se, ne, nw)):
                ground = landblock.ground_at(*half[0].plus(half[1]).plus(half[2]).scaled(1 / 3)[:2])
                kind = "steep" if not ground.walkable else "water" if ground.water_depth else "land"
                yield _shape("polygon", kind, (point.plus(corner) for point in half))


def _objects(pieces: Iterable[Piece], corner: Vec3) -> Iterator[str]:
    for piece in pieces:
        yield f'<g class="object">{"".join(_piece(piece, corner))}</g>'


def _piece(piece: Piece, corner: Vec3) -> Iterator[str]:
    """Floors first, and then the walls that stand on them."""
    origin = piece.origin.plus(corner)
    for solid in sorted(piece.mesh.solids, key=lambda each: (not each.is_floor, each.top)):
        if not isinstance(solid, Face):
            yield _circle("wall", origin.plus(Vec3(solid.x, solid.y)), solid.radius)
        elif solid.nz > -0.5:
            kind = "floor" if solid.is_floor else "wall"
            yield _shape("polygon", kind, map(origin.plus, solid.corners))


def _is_seen(box: Box, view: Box) -> bool:
    return box.meets(view._replace(bottom=-math.inf, top=math.inf))


def _point(position: Position) -> Vec3:
    return Vec3(*Spot.of(position)[:3])


def _shape(tag: str, kind: str, points: Iterable[Vec3]) -> str:
    return f'<{tag} class="{kind}" points="{" ".join(f"{x:.2f},{-y:.2f}" for x, y, _ in points)}"/>'


def _circle(kind: str, centre: Vec3, radius: float) -> str:
    return f'<circle class="{kind}" cx="{centre.x:.2f}" cy="{-centre.y:.2f}" r="{radius:.2f}"/>'


def _text(words: str, at: Vec3, pixel: float) -> str:
    place = f"translate({at.x:.2f} {-at.y:.2f}) scale({pixel:.5f})"
    return f'<text transform="{place}" font-size="15">{escape(words)}</text>'
