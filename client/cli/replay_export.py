"""The options of `portalspace replay` that filter and export, and what they do."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

import attrs
import click

from portalspace.actors.errors import RuntimeFailure
from portalspace.api.replay import Replay
from portalspace.cli import tables
from portalspace.cli.files import check_outputs
from portalspace.cli.output import complain
from portalspace.cli.replay_filter import Filter, check_names, parse_opcodes, parse_time
from portalspace.cli.replay_rows import COLUMNS, Export, names_in
from portalspace.hosting.paths import user_path
from portalspace.hosting.private_files import create_private

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--export",
        type=click.Choice(list(COLUMNS), case_sensitive=False),
        help="Print these as rows, in place of the summary. A filter alone means messages.",
    ),
    click.option("--messages", is_flag=True, help="Short for --export messages."),
    click.option("--from", "start", metavar="TIME", callback=parse_time, help="As 90 or 1:30."),
    click.option("--to", "end", metavar="TIME", callback=parse_time, help="Stop playing here."),
    click.option(
        "--opcode",
        "opcodes",
        metavar="HEX",
        multiple=True,
        callback=parse_opcodes,
        help="Only messages with this opcode or subtype. May be repeated.",
    ),
    click.option(
        "--name",
        "names",
        multiple=True,
        help="Only this type of message or event, or this kind of object. May be repeated.",
    ),
    click.option(
        "--object",
        "objects",
        metavar="GUID|NAME",
        multiple=True,
        help="Only rows about this object. May be repeated.",
    ),
    click.option(
        "--format",
        "form",
        type=click.Choice(["jsonl", "csv"], case_sensitive=False),
        help="JSON lines, unless --output ends in .csv.",
    ),
    click.option("--output", metavar="FILE", help="Write the rows here. An earlier file is kept."),
)


def export_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@attrs.frozen
class Request:
    export: str | None
    messages: bool
    start: float | None
    end: float | None
    opcodes: set[tuple[int, ...]]
    names: Sequence[str]
    objects: Sequence[str]
    form: str | None
    output: str | None

    @property
    def is_made(self) -> bool:
        return any(attrs.astuple(self)) or self.start is not None or self.end is not None


def export(request: Request, file: str, ports: Collection[int], dats: str | None) -> Replay:
    """Returns the replay, closed."""
    if request.messages and request.export not in (None, "messages"):
        raise click.UsageError("--messages is an export of its own; leave it or --export out")
    what = request.export or "messages"
    if request.opcodes and what != "messages":
        raise click.UsageError(f"Only messages have an opcode; choose {what} with --name")
    kind = {"messages": "message", "objects": "kind of object"}.get(what, "event")
    names = check_names(request.names, [*names_in(what), "Unknown"], kind)
    end = math.inf if request.end is None else request.end
    wanted = Filter(request.start or 0.0, end, request.opcodes, names)
    if wanted.start > wanted.end:
        raise click.UsageError("--from is later than --to")
    for each in request.objects:
        wanted.add_object(each)
    check_outputs([request.output], [file], dats)
    is_csv = (request.form or (request.output or "").lower().rpartition(".")[2]) == "csv"
    source = Export(what, wanted)
    with Replay(file, ports=ports, dats=dats, on_message=source.on_message) as played:
        if played.is_journal and what == "messages":
            raise click.UsageError(
                "A journal has no messages to list: add --export events, chat or objects"
            )
        rows = source.rows(played)
        lines = tables.csv_lines(rows, COLUMNS[what]) if is_csv else tables.json_lines(rows)
        if request.output is None:
            for line in lines:
                click.echo(line, nl=False)
        else:
            _save(lines, request.output, is_csv)
    if played.divergence is not None:
        complain(str(played.divergence))
    return played


def _save(lines: Iterable[str], output: str, is_csv: bool) -> None:
    try:
        with create_private(user_path(output)) as file:
            file.write("\N{BYTE ORDER MARK}".encode() * is_csv)  # or Excel misreads UTF-8
            file.writelines(line.encode() for line in lines)
    except OSError as error:
        raise RuntimeFailure(f"cannot write {output}: {error.strerror}") from None
