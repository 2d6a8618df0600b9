"""`portalspace route`"""

import time

import click

from portalspace.actors.errors import ConfigError
from portalspace.cli.common import dats_option, json_option
from portalspace.cli.files import check_outputs
from portalspace.cli.floor_plan import draw
from portalspace.cli.output import print_json, print_table, say
from portalspace.hosting.options import default_dats, load_dats
from portalspace.hosting.paths import replace_file
from portalspace.kit import NavRoute
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.motion.formulas import RUN_SPEED, jump_height, run_rate
from portalspace.world.navigation.planner import Planner
from portalspace.world.navigation.route import Leap, Route, Unreachable
from portalspace.world.position import InvalidPosition, Position
from portalspace.world.shapes import HUMAN


@click.command(
    epilog='Example: portalspace route --dats DIR "42.1N, 33.6E" "42.4N, 33.9E" --plot route.svg'
)
@click.argument("start_text", metavar="FROM")
@click.argument("goal_text", metavar="TO")
@dats_option
@click.option("--no-jumps", is_flag=True, help="Keep the route on foot.")
@click.option(
    "--skill",
    type=click.IntRange(0, 1000),
    default=100,
    show_default=True,
    metavar="N",
    help="The Run and Jump skills that jumps are planned for.",
)
@click.option("--plot", metavar="F", help="Draw the floor plan and the route to an SVG file.")
@click.option("--nav", metavar="F", help="Save the route as a VTank .nav file.")
@json_option
def route(
    start_text: str,
    goal_text: str,
    dats: str | None,
    no_jumps: bool,
    skill: int,
    plot: str | None,
    nav: str | None,
    as_json: bool,
) -> int:
    """Plan a human's walk between two places, each given as map coordinates or @loc text.

    It connects to nothing, so it knows of no doors or creatures. No route exits with 1.
    """
    check_outputs([plot, nav], [], dats)
    if plot and plot == nav:
        raise click.UsageError("--plot and --nav name the same file")
    began = time.process_time()
    files = load_dats(dats) or default_dats()
    if files is None:
        raise click.UsageError("Give --dats, or set PORTALSPACE_DATS.")
    geometry = files.geometry
    start, _ = _place(geometry, "FROM", start_text)
    goal, is_on_map = _place(geometry, "TO", goal_text)
    leap = Leap(jump_height(skill, 0.0, 1.0), RUN_SPEED * run_rate(skill, 0.0))
    found = Planner(geometry).plan(
        HUMAN.shape(), start, goal, any_height=is_on_map, jump=None if no_jumps else leap
    )
    seconds = time.process_time() - began
    if plot:
        replace_file(plot, draw(geometry, start, goal, found).encode())
    if nav and isinstance(found, Route):
        NavRoute.of(found, leap).save(nav)
    if as_json:
        print_json(_report(found) | {"cpu_seconds": seconds})
    elif isinstance(found, Route):
        rows = [("jump" if each.jump else "", each.position.loc) for each in found.waypoints]
        print_table(["", "Waypoint"], [(how, loc[: loc.index("]") + 1]) for how, loc in rows])
        say(f"{found.length:,.1f} m, loaded and planned in {seconds:.2f} CPU seconds.")
    else:
        say(f"No route: {found}.")
    return 0 if isinstance(found, Route) else 1


def _place(geometry: Geometry, argument: str, text: str) -> tuple[Position, bool]:
    """Also says whether it was map coordinates, which have no height and are put on the ground."""
    try:
        position = Position.parse(text)
        is_on_map = position != Position.parse(text, height=1.0)
        ground = ground_under(geometry, position) if is_on_map else None
    except InvalidPosition as error:
        raise click.BadParameter(str(error), param_hint=argument) from None
    except GeometryUnavailable as error:
        raise ConfigError(str(error)) from None
    return position.at_height(ground.z) if ground else position, is_on_map


def _report(found: Route | Unreachable) -> dict[str, object]:
    if isinstance(found, Unreachable):
        return {"found": False, "length": None, "waypoints": [], "why": str(found)}
    waypoints = [
        {"cell": f"0x{each.position.cell:08X}", "origin": each.position.origin, "jump": each.jump}
        for each in found.waypoints
    ]
    return {"found": True, "length": found.length, "waypoints": waypoints}
