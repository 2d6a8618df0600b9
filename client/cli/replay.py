"""`portalspace replay`"""

import time
from collections import Counter
from typing import Any

import click
import trio

import portalspace
from portalspace.api.replay import Replay
from portalspace.cli import common, replay_journal
from portalspace.cli.output import complain, print_json, print_table, say
from portalspace.cli.replay_export import Request, export, export_options
from portalspace.cli.replay_rows import REGISTRIES
from portalspace.hosting.addresses import LAST_PORT
from portalspace.net import messages as m
from portalspace.net.capture import DEFAULT_PORTS, CapturedMessage, Direction
from portalspace.runtime.garbage import rare_collections

_ROWS_SHOWN = 12


class Census:
    """Counts by header alone. The session decodes the server's messages, and we the client's."""

    def __init__(self) -> None:
        self.kinds: Counter[tuple[Direction, tuple[int, int | None]]] = Counter()
        self.malformed = 0

    def count(self, message: CapturedMessage) -> None:
        try:
            self.kinds[message.direction, REGISTRIES[message.direction].key(message.payload)] += 1
            if message.direction is Direction.TO_SERVER:
                m.decode_client(message.payload)
        except m.MalformedMessage:
            self.malformed += message.direction is Direction.TO_SERVER

    def rows(self) -> list[tuple[str, str, str | None, int]]:
        """Direction, opcode, name (None if unknown) and count."""
        rows = []
        for (direction, key), count in self.kinds.items():
            cls = REGISTRIES[direction].classes.get(key)
            rows.append((direction.value, m.label_of(*key), cls.__name__ if cls else None, count))
        return sorted(rows)


@click.command(epilog="Example: portalspace replay session.pcap --export chat --format csv")
@click.argument("file")
@click.option(
    "--port",
    "ports",
    type=click.IntRange(1, LAST_PORT),
    multiple=True,
    help="The server's first port, if it is not one of 9000 to 9012. May be repeated.",
)
@export_options
@click.option(
    "--diagram",
    "stretch",
    metavar="FROM:TO",
    callback=replay_journal.parse_stretch,
    help="Draw these steps of a journal.",
)
@common.view_option
@common.dats_option
@common.json_option
@rare_collections()
def replay(
    file: str,
    ports: tuple[int, ...],
    stretch: range | None,
    view: bool,
    dats: str | None,
    as_json: bool,
    **exporting: Any,
) -> int:
    """Play a pcap or pcapng capture, or a journal, through the client's actors. Nothing is sent.

    It exits with 1 if the actors do otherwise than a journal says that they did.
    """
    if (request := Request(**exporting)).is_made:
        if as_json or view or stretch is not None:
            raise click.UsageError("An export prints rows; leave out --json, --view and --diagram")
        played = export(request, file, ports or DEFAULT_PORTS, dats)
        _warn(played)
        return replay_journal.DIVERGED if played.divergence else 0
    census, began = Census(), time.process_time()
    with Replay(file, ports=ports or DEFAULT_PORTS, dats=dats, on_message=census.count) as played:
        if played.is_journal and ports:
            raise click.UsageError("--port is for captures, and this is a journal")
        if stretch is not None:
            if not played.is_journal:
                raise click.UsageError("--diagram is for journals, and this is a capture")
            replay_journal.player_of(played).drawn = stretch
        if view:
            common.run_until_stopped(lambda: _watch(played))
        else:
            played.run()
        world = played.client.snapshot.world
    cpu_seconds = time.process_time() - began
    _warn(played)
    if played.is_journal:
        return replay_journal.report(played, as_json=as_json)

    totals, rows = played.capture.totals, census.rows()
    unknown = sum(count for _, _, name, count in rows if name is None)
    malformed = census.malformed + played.client.traffic.malformed
    if as_json:
        keys = "direction", "opcode", "name", "count"
        print_json(
            {
                "messages": {each.value: totals.messages[each] for each in Direction},
                "counts": [dict(zip(keys, row, strict=True)) for row in rows],
                "unknown": unknown,
                "malformed": malformed,
                "entities": [_entity_row(world.entities[guid]) for guid in sorted(world.entities)],
                "player_guid": world.player_guid or None,
                "seconds": totals.seconds,
                "cpu_seconds": cpu_seconds,
                "warnings": played.capture.warnings,
            }
        )
        return 0
    sent, received = (totals.messages[each] for each in Direction)
    say(f"Played {totals.seconds:,.0f} s of traffic in {cpu_seconds:.2f} s of CPU time.")
    say(f"{received:,} messages from the server and {sent:,} from the client.")
    say(f"{unknown:,} unknown, {malformed:,} malformed.")
    player = f", with {world.player.name} at {world.player.position}" if world.player else ""
    say(f"{len(world.entities):,} entities at the end{player}.")
    if rows:
        commonest = sorted(rows, key=lambda row: -row[3])[:_ROWS_SHOWN]
        say()
        print_table(
            ("Commonest messages", "Direction", "Opcode", "Count"),
            ((name or "unknown", way, opcode, count) for way, opcode, name, count in commonest),
        )
    return 0


def _warn(played: Replay) -> None:
    for warning in played.warnings if played.finished else ():
        complain(f"warning: {warning}")


async def _watch(played: Replay) -> None:
    async with portalspace.view(played) as viewer:
        complain(f"Watch at {viewer.url}  (Ctrl-C stops)")
        await trio.sleep_forever()


def _entity_row(entity: portalspace.Entity) -> dict[str, object]:
    """A capture is evidence, so the place is the server's last word and not our prediction."""
    position = entity.reported_position
    return {
        "guid": entity.guid,
        "name": entity.name,
        "wcid": entity.wcid,
        "kind": entity.kind,
        "cell": position.cell if position else None,
        "origin": position.origin if position else None,
    }
