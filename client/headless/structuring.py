"""cattrs, set up for files that people write: it converts nothing, and names the first mistake.

A complaint never quotes a value, since that could be a password in the wrong place.
"""

import difflib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, override

from portalspace.actors.errors import ConfigError
from portalspace.runtime.text import shortened

T = TypeVar("T")

TEXT_LIMIT = 1000
"""Characters in a name or a path."""

GIVEN_TWICE = object()
"""A parser puts this in place of the value of a repeated member."""

BACKSLASH_ADVICE = "write each backslash of a path twice, or use /"

_NAME_SHOWN = 60
_DEEPEST = 32
_SLIPS: dict[tuple[type, type], str] = {
    (str, int): ", without quotes",
    (str, float): ", without quotes",
    (str, bool): ", without quotes",
    (float, int): ", without a decimal point",
}


class BadMember(ConfigError):
    """`path` leads to the member, by names and by indexes of arrays."""

    def __init__(self, complaint: str, *path: str | int) -> None:
        self.complaint, self.path = complaint, path
        super().__init__(f"{show_path(*path)} {complaint}")

    def within(self, *parents: str | int) -> "BadMember":
        return BadMember(self.complaint, *parents, *self.path)


def structure(value: object, kind: type[T]) -> T:
    """Raises BadMember. `Annotated[T, reader]` is read by that function, or as that class."""
    return _converter.structure(value, kind)


def show_path(*path: str | int) -> str:
    steps = (f"[{s}]" if isinstance(s, int) else f".{shortened(s, _NAME_SHOWN)}" for s in path)
    return "".join(steps).removeprefix(".") or "the document"


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def refuse_unknown(names: Iterable[str], known: Iterable[str], *parents: str) -> None:
    by_lower_case = {each.lower(): each for each in known}
    for name in names:
        if by_lower_case.get(name.lower()) != name:
            close = difflib.get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0.7)
            if close:
                advice = f"did you mean {by_lower_case[close[0]]}?"
            else:
                advice = f"the members are {', '.join(by_lower_case.values())}"
            raise BadMember(f"is unknown; {advice}", *parents, name)


def _expect(value: object, kind: type[T], wanted: str) -> T:
    if value is GIVEN_TWICE:
        raise BadMember("is given twice")
    if type(value) is not kind:
        raise BadMember(f"must be {wanted}{_SLIPS.get((type(value), kind), '')}")
    return value


def plain_text(value: object) -> str:
    text = _expect(value, str, "a string").strip()
    if len(text) > TEXT_LIMIT:
        raise BadMember(f"is longer than {TEXT_LIMIT:,} characters")
    if not text:
        raise BadMember("must not be blank")
    return text


Text = Annotated[str, plain_text]
"""A string that is not blank, without the spaces around it."""


def any_value(value: object, depth: int = 0) -> object:
    """Accepts all but a repeated member, and nesting too deep to copy."""
    if value is GIVEN_TWICE:
        raise BadMember("has a member that is given twice" if depth else "is given twice")
    if depth > _DEEPEST:
        raise BadMember(f"is nested more than {_DEEPEST} deep")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            any_value(item, depth + 1)
    return value


def one_of(*choices: str) -> Callable[[object], str]:
    """Reads one of the choices, in any letter case."""

    def read(value: object) -> str:
        if choice := {each.lower(): each for each in choices}.get(plain_text(value).lower()):
            return choice
        raise BadMember(f"must be one of {', '.join(choices)}")

    return read


def whole_number(least: int, most: int) -> Callable[[object], int]:
    wanted = f"{least}" if least == most else f"a whole number from {least} to {most}"

    def read(value: object) -> int:
        if least <= (number := _expect(value, int, wanted)) <= most:
            return number
        raise BadMember(f"must be {wanted}")

    return read


def number(least: float, most: float) -> Callable[[object], float]:
    wanted = f"a number from {least} to {most}"

    def read(value: object) -> float:
        found = value if type(value) is int else _expect(value, float, wanted)
        if least <= found <= most:
            return float(found)
        raise BadMember(f"must be {wanted}")

    return read


def _path(value: object, _: object) -> Path:
    text = plain_text(value)
    if not text.isprintable():  # "C:\new" is valid JSON
        raise BadMember(f"holds a control character; {BACKSLASH_ADVICE}")
    return Path(text.replace("\\", "/"))


def _annotated(value: object, kind: object) -> object:
    _, reader = get_args(kind)
    return structure(value, reader) if attrs.has(reader) else reader(value)


def _collection(value: object, kind: object) -> object:
    """Stops at the first mistake. cattrs would keep an exception for each of a million."""

    def member(key: str | int, item: object) -> object:
        try:
            return structure(item, get_args(kind)[-1])
        except BadMember as error:
            raise error.within(key) from None

    if get_origin(kind) is list:
        return [member(*each) for each in enumerate(_expect(value, list, "an array"))]
    return {key: member(key, item) for key, item in _expect(value, dict, "an object").items()}


def _class_hook(kind: type[attrs.AttrsInstance]) -> Callable[[object, object], object]:
    names = {field.name: camel_case(field.name) for field in attrs.fields(kind)}
    renames: dict[str, Any] = {name: override(rename=written) for name, written in names.items()}
    build = make_dict_structure_fn(kind, _converter, **renames)

    def hook(value: object, _: object) -> object:
        members = _expect(value, dict, "an object")
        refuse_unknown(members, names.values())
        try:
            return build(members, kind)
        except cattrs.ClassValidationError as errors:
            (error, note), *_ = errors.group_exceptions()[0]
            found = error if isinstance(error, BadMember) else BadMember("is missing")
            raise found.within(names[note.name]) from None

    return hook


def _made_from(*origins: object) -> Callable[[object], bool]:
    return lambda kind: get_origin(kind) in origins


_converter = cattrs.Converter()
_converter.register_structure_hook(str, lambda value, _: _expect(value, str, "a string"))
_converter.register_structure_hook(bool, lambda value, _: _expect(value, bool, "true or false"))
_converter.register_structure_hook(Path, _path)
_converter.register_structure_hook_factory(attrs.has, _class_hook)
_converter.register_structure_hook_func(_made_from(Annotated), _annotated)
_converter.register_structure_hook_func(_made_from(list, dict), _collection)
