"""Strict JSON, read member by member, so that every complaint has a path."""

import difflib
import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NoReturn, TypeVar

import attrs

from portalspace.actors.errors import ConfigError

T = TypeVar("T")

SIZE_LIMIT = 4 << 20
LARGEST_INT32 = 2**31 - 1

_BACKSLASH_ADVICE = "write each backslash of a path twice, or use /"
_SLIPS: dict[tuple[type, type], str] = {
    (str, int): ", without quotes",
    (str, bool): ", without quotes",
    (float, int): ", without a decimal point",
}


class _Pairs(tuple[tuple[str, object], ...]):
    """An object as it was written, repeated names and all."""


@attrs.frozen
class Node:
    """A value and its place. Complaints never quote a value, which could be a stray password."""

    value: object = attrs.field(repr=False)
    where: str = ""
    present: bool = True

    def __bool__(self) -> bool:
        """False for a member that is absent or null."""
        return self.value is not None

    def fail(self, complaint: str) -> NoReturn:
        raise ConfigError(f"{self.where or 'the document'} {complaint}")

    def entries(self) -> dict[str, "Node"]:
        """The members of an object whose names are free."""
        found: dict[str, Node] = {}
        for name, value in self._expect(_Pairs, "an object"):
            member = Node(value, self._below(name))
            if found.setdefault(name, member) is not member:
                member.fail("is given twice")
        return found

    def member(self, name: str) -> "Node":
        return self.entries().get(name, self._absent(name))

    def named(self, *names: str) -> dict[str, "Node"]:
        """These members, present or not. Any other is an error."""
        found = self.entries()
        for name, member in found.items():
            if name not in names:
                member.fail(f"is unknown; {_advice(name, names)}")
        return {name: self._absent(name) for name in names} | found

    def members(self, *names: str) -> list["Node"]:
        """As `named`, in the order of `names`."""
        return list(self.named(*names).values())

    def items(self) -> list["Node"]:
        values = self._expect(list, "an array")
        return [Node(value, f"{self.where}[{index}]") for index, value in enumerate(values)]

    def string(self) -> str:
        return self._expect(str, "a string")

    def text(self) -> str:
        """A string that is not blank, without the spaces around it."""
        return self.string().strip() or self.fail("must not be blank")

    def path(self) -> Path:
        text = self.text()
        if not text.isprintable():  # "C:\new" is valid JSON
            self.fail(f"holds a control character; {_BACKSLASH_ADVICE}")
        return Path(text.replace("\\", "/"))

    def choice(self, choices: Collection[str]) -> str:
        """One of `choices`, in any letter case."""
        wanted = self.text().lower()
        found = next((each for each in choices if each.lower() == wanted), None)
        return found or self.fail(f"must be one of {', '.join(choices)}")

    def integer(self, least: int, most: int = LARGEST_INT32) -> int:
        wanted = f"{least}" if least == most else f"a whole number from {least} to {most}"
        number = self._expect(int, wanted)
        return number if least <= number <= most else self.fail(f"must be {wanted}")

    def boolean(self) -> bool:
        return self._expect(bool, "true or false")

    def _expect(self, kind: type[T], wanted: str) -> T:
        if not self.present:
            self.fail("is missing")
        if type(self.value) is not kind:
            self.fail(f"must be {wanted}{_SLIPS.get((type(self.value), kind), '')}")
        return self.value

    def _absent(self, name: str) -> "Node":
        return Node(None, self._below(name), present=False)

    def _below(self, name: str) -> str:
        return f"{self.where}.{name}" if self.where else name


def read_document(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise ConfigError(f"cannot be read: {error.strerror}") from None
    if len(data) > SIZE_LIMIT:
        raise ConfigError(f"is larger than {SIZE_LIMIT >> 20} MiB")
    try:
        return Node(json.loads(data, object_pairs_hook=_Pairs))
    except json.JSONDecodeError as error:
        raise ConfigError(f"line {error.lineno}, column {error.colno}: {_cause(error)}") from None
    except UnicodeDecodeError:
        raise ConfigError("is not Unicode text; save it as UTF-8") from None
    except (RecursionError, ValueError):
        raise ConfigError("is nested too deeply, or holds too long a number") from None


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and not after:
        return "the file is empty"
    if "escape" in error.msg:
        return f"a lone backslash; {_BACKSLASH_ADVICE}"
    if after.startswith(("//", "/*", "#")):
        return "comments are not allowed"
    if re.match(r",\s*[]}]", before[-1:] + after) or "trailing comma" in error.msg:
        return "a comma is not allowed before a closing bracket"
    return f"not JSON ({error.msg.removesuffix(' at')})"


def _advice(name: str, known: Iterable[str]) -> str:
    by_lower_case = {each.lower(): each for each in known}
    for close in difflib.get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0.7):
        return f"did you mean {by_lower_case[close]}?"
    return f"the members are {', '.join(by_lower_case.values())}"
