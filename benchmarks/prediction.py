"""How far a remote body's predicted position is from the next one that the server reports.

The capture goes through a client's six actors on virtual time. The prediction is what a host's
snapshot shows just before the report arrives, and the baseline is the report before it.
"""

import statistics
from collections.abc import Iterator
from pathlib import Path

import attrs
import click

from portalspace.actors.assembly import assemble
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.lifetime import Captured, Start
from portalspace.net.capture import Capture, Direction, in_handling_order
from portalspace.net.messages import UpdatePosition, decode_server
from portalspace.runtime import Authority, SimulatedDispatcher

MOVING = 0.1
"""Metres between two reports, beyond which the body counts as having moved."""

_POSITION_OPCODE = UpdatePosition.opcode.to_bytes(4, "little")


@attrs.frozen
class Pair:
    """Metres from a report to where we had the body, and to its previous report."""

    predicted: float
    held: float


@attrs.frozen
class Errors:
    median: float
    p95: float

    @classmethod
    def of(cls, metres: list[float]) -> "Errors":
        p95 = statistics.quantiles(metres, n=20, method="inclusive")[-1]
        return cls(statistics.median(metres), p95)


@attrs.frozen
class Row:
    pairs: str
    count: int
    predicted: Errors
    held: Errors


def pairs_in(capture: Capture, step: float) -> Iterator[Pair]:
    dispatcher, host = SimulatedDispatcher(), Host()
    crew = assemble(dispatcher, hosts=[dispatcher.spawn(host, "host")], step=step)
    dispatcher.tell(crew.session, Start(Authority()))
    started: float | None = None
    for captured in in_handling_order(capture):
        if captured.direction is Direction.TO_SERVER:
            continue
        started = captured.time if started is None else started
        dispatcher.advance(max(captured.time - started - dispatcher.now(), 0.0))
        before = host.snapshot.world
        dispatcher.tell(crew.session, Captured(captured.payload))
        dispatcher.run_until_idle()
        if not captured.payload.startswith(_POSITION_OPCODE):
            continue
        report = decode_server(captured.payload)
        assert isinstance(report, UpdatePosition)
        old, new = before.entities.get(report.guid), host.snapshot.world.entities.get(report.guid)
        is_accepted = new is not None and new.reported_position == report.position
        is_remote = report.guid != before.player_guid
        if is_accepted and is_remote and old and old.position and old.reported_position:
            distance = report.position.distance_to
            yield Pair(distance(old.position), distance(old.reported_position))


def measure(path: Path, step: float = 0.2) -> list[Row]:
    """A group of fewer than two pairs has no row."""
    with path.open("rb") as file:
        pairs = list(pairs_in(Capture(file), step))
    groups = {"all": pairs, "moving": [pair for pair in pairs if pair.held > MOVING]}
    return [
        Row(
            name,
            len(group),
            Errors.of([pair.predicted for pair in group]),
            Errors.of([pair.held for pair in group]),
        )
        for name, group in groups.items()
        if len(group) > 1
    ]


@click.command(help=__doc__)
@click.argument("capture", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--step", type=click.FloatRange(0.033, 0.2), default=0.2, show_default=True)
def main(capture: Path, step: float) -> None:
    rows = measure(capture, step)
    if not rows:
        raise click.ClickException("the capture has too few positions of remote bodies")
    print(f"{'pairs':8}{'count':>6}{'median':>9}{'p95':>9}{'held: median':>15}{'p95':>9}  (metres)")
    for row in rows:
        ours, held = row.predicted, row.held
        print(
            f"{row.pairs:8}{row.count:6}"
            f"{ours.median:9.3f}{ours.p95:9.3f}{held.median:15.3f}{held.p95:9.3f}"
        )


if __name__ == "__main__":
    main()
