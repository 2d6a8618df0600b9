"""Writes rows as JSON lines or as CSV, in which text from the game stays text."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from portalspace.runtime.text import printable

Row = Mapping[str, Any]


def json_lines(rows: Iterable[Row]) -> Iterator[str]:
    return (json.dumps(row) + "\n" for row in rows)


def csv_lines(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    """With no `columns`, every nested field gets one, named as in `properties.Value`."""
    if not columns:
        rows = [dict(_flattened(row, "")) for row in rows]
        columns = list(dict.fromkeys(column for row in rows for column in row))
    if columns:
        yield _line(columns)
    for row in rows:
        yield _line([row.get(column) for column in columns])


def _line(values: Iterable[object]) -> str:
    line = io.StringIO()
    # All text is quoted, since a spreadsheet may split at semicolons too.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = printable(value)
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def _flattened(row: Row, prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
