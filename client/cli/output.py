"""What commands print. Text from the game stays text: no markup, and no control codes."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence

import attrs
import click

from portalspace.runtime.text import printable

has_printed_json = False
"""A command that fails before it has printed its object gets one that gives the error."""


def say(line: str = "") -> None:
    click.echo(printable(line))


def complain(line: str) -> None:
    click.echo(printable(line), err=True)


def print_json(value: Mapping[str, object]) -> None:
    global has_printed_json
    has_printed_json = True
    click.echo(json.dumps(plain(value)))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(highlight=False).print(table)


def plain(value: object) -> object:
    """`value` in JSON's own types. Bytes become hex, and a number that is not finite, null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if attrs.has(cls := type(value)):
        return {field.name: plain(getattr(value, field.name)) for field in attrs.fields(cls)}
    return value
