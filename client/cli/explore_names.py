"""What the user names on the command line of `explore`: scenarios, and their parameters."""

import contextlib
import difflib
import inspect
import json
import re
from collections.abc import Iterator, Mapping

import click

from portalspace.actors.errors import ConfigError
from portalspace.hosting.user_code import load_named
from portalspace.runtime import search
from portalspace.runtime.search.programs.program import Program
from portalspace.runtime.search.run import Subject, subject_of


def find_scenario(name: str) -> Subject:
    if is_users(name):
        found = load_named(name)
        if isinstance(found, type) and not issubclass(found, search.Scenario):
            raise ConfigError(f"{name} is not a subclass of portalspace.runtime.search.Scenario")
        with blamed_on(name):
            return subject_of(found)
    known = built_in()
    if name not in known:
        guesses = difflib.get_close_matches(name, known, n=1)
        hint = f"did you mean {guesses[0]}?" if guesses else "--list names them."
        raise click.UsageError(f"There is no scenario {name!r}; {hint}")
    return known[name]


def built_in() -> Mapping[str, Subject]:
    from portalspace.testing.scenarios import SCENARIOS

    return SCENARIOS


def is_users(name: str) -> bool:
    return ":" in name or name.lower().endswith(".py")


def spelled(name: str) -> str:
    name = name.strip()
    return name if is_users(name) else re.sub("[ _]", "-", name.lower())


def summary_of(subject: Subject) -> str:
    documented = subject.function if isinstance(subject, Program) else subject
    return inspect.cleandoc(documented.__doc__ or "").partition("\n")[0]


def parse_parameter(setting: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in setting.partition("="))
    if not (equals and name.isidentifier()):
        raise click.UsageError(f"--set takes NAME=VALUE, not {setting!r:.80}.")
    try:
        return name, json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return name, value


@contextlib.contextmanager
def blamed_on(source: str) -> Iterator[None]:
    try:
        yield
    except (search.ScenarioError, search.Diverged, TypeError) as error:
        raise ConfigError(f"{source}: {error}") from error
