"""What a frame of the viewer's page costs, with few entities in view and with a crowd.

Half of the crowd walks, and so does the player, so that the ground is never still. The browser has
no GPU, so its main thread also fills every pixel.
"""

import contextlib
import itertools
import math
import random
import shutil
import statistics
from collections.abc import AsyncIterator
from typing import NamedTuple

import click
import trio
from playwright.sync_api import Browser, sync_playwright

import portalspace
from portalspace.hosting.background import on_own_thread, open_background
from portalspace.sandbox import Sandbox, spot
from portalspace.world.position import Position

FLAGS = ("--disable-gpu", "--disable-background-networking", "--disable-component-update")

_WAIT = """import("./main.js").then(async ({scene, map}) => {
    while (scene.figures.size <= %d || !map.terrain.sharp) await new Promise(requestAnimationFrame);
})"""
_TIME_FRAMES = """async count => {
    const times = [];
    while (times.length <= count) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
}"""


class Row(NamedTuple):
    """In milliseconds: the main thread's CPU time for a frame, and the time between frames."""

    entities: int
    cpu: float
    median: float
    p95: float


@contextlib.asynccontextmanager
async def crowd(size: int) -> AsyncIterator[str]:
    chance = random.Random(0)

    def anywhere() -> Position:
        return spot(chance.uniform(-50, 50), chance.uniform(-28, 28), chance.uniform(0, 360))

    async def herd(server: Sandbox, walkers: list[int]) -> None:
        while True:
            for walker in walkers:
                server.walk(walker, anywhere())
                await trio.sleep(5 / len(walkers))

    async def pace(player: portalspace.Client) -> None:
        while True:
            for east in (5, -5):
                await player.move_to(spot(east), run=False)

    async with (
        portalspace.open_sandbox(world="empty", log_off_time=0.1) as sandbox,
        portalspace.connect(
            sandbox.address, account="alice", password="practice", geometry=sandbox.geometry
        ) as player,
        portalspace.view(player) as viewer,
        open_background() as background,
    ):
        sorts = itertools.islice(itertools.cycle(("Cow", "Apple", "Rabbit", "Chest")), size)
        guids = [
            sandbox.server.spawn(sort, anywhere(), name=f"{sort} {number}")
            for number, sort in enumerate(sorts)
        ]
        background.start(herd, sandbox.server, guids[::2])
        background.start(pace, player)
        yield viewer.url


def _watch(browser: Browser, size: int, frames: int) -> Row:
    with (
        on_own_thread(crowd(size), "crowd") as url,
        browser.new_page(viewport={"width": 1440, "height": 860}) as page,
    ):
        meter = page.context.new_cdp_session(page)

        def cpu_seconds() -> float:
            metrics = meter.send("Performance.getMetrics")["metrics"]
            return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))

        page.goto(url)
        meter.send("Performance.enable")
        page.evaluate(_WAIT % size)
        page.evaluate(_TIME_FRAMES, frames // 2)
        before = cpu_seconds()
        intervals = sorted(page.evaluate(_TIME_FRAMES, frames))
        cpu = 1000 * (cpu_seconds() - before) / frames
    return Row(size, cpu, statistics.median(intervals), intervals[math.ceil(0.95 * frames) - 1])


def measure(entities: int = 500, frames: int = 400) -> list[Row]:
    """A row for ten entities and one for the crowd, or none if there is no chromium on PATH."""
    if (chromium := shutil.which("chromium")) is None:
        return []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        return [_watch(browser, size, frames) for size in (10, entities)]


@click.command(help=__doc__)
@click.option("--entities", type=click.IntRange(1), default=500, show_default=True)
@click.option("--frames", type=click.IntRange(20), default=400, show_default=True)
def main(entities: int, frames: int) -> None:
    if not (rows := measure(entities, frames)):
        raise click.ClickException("there is no chromium on PATH")
    click.echo("entities  CPU ms a frame  ratio  interval ms: median    p95")
    for size, cpu, median, p95 in rows:
        click.echo(f"{size:8}  {cpu:14.1f}  {cpu / rows[0].cpu:5.2f}  {median:19.1f}  {p95:5.1f}")


if __name__ == "__main__":
    main()
