"""The command line. Each command is imported only when it is asked for."""

import contextlib
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from portalspace.actors.errors import Error, RuntimeFailure, first_of
from portalspace.cli import output
from portalspace.runtime.text import LONGEST_ERROR, shortened

COMMANDS = {
    "demo": "Play a short tour on a practice server.",
    "serve": "Run the practice server on 127.0.0.1.",
    "characters": "List or create an account's characters.",
    "run": "Keep characters in the world.",
    "validate": "Check a config or a bot's profile.",
    "check-dats": "Check that the game's data files can be read.",
    "route": "Plan a walk between two places.",
    "replay": "Play a capture or a journal through the client's actors.",
    "explore": "Search message orderings for a broken invariant.",
    "swarm": "Load a server with many clients, and measure it.",
}

# As a shell reports SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Click would exit with 1 when a reader such as `head` leaves, but no check has failed."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            sys.stdout = io.StringIO()  # or Python's last flush would complain
            return _PIPE_CLOSED

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    "portalspace",
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: portalspace demo --view",
)
@click.version_option(package_name="portalspace")
def cli() -> None:
    """An Asheron's Call client runtime for bots, tools and load tests.

    Exit codes: 0 success, 1 a check failed, 2 usage, 3 configuration or input file, 4 credential,
    5 connection, 6 runtime, 130 interrupted, 141 output pipe closed.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Whatever goes wrong ends in one line and an exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(_run(sys.argv[1:] if arguments is None else arguments))


def _run(arguments: Sequence[str]) -> int:
    output.has_printed_json = False
    try:
        return cli.main(arguments, prog_name="portalspace", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as help_wanted:
        help_wanted.show()
        return help_wanted.exit_code
    except click.ClickException as error:
        cause, code = " ".join(error.format_message().split()), error.exit_code
    except click.Abort:
        cause, code = "interrupted", _INTERRUPTED
    except Exception as error:
        if os.environ.get("PORTALSPACE_DEBUG"):
            raise
        cause, code = _explain(first_of(error))
    cause = shortened(cause, LONGEST_ERROR)
    if code != _INTERRUPTED:
        output.complain(f"error: {cause}")
    # The arguments are searched, since a usage error comes before they have been parsed.
    if "--json" in arguments and not output.has_printed_json:
        with contextlib.suppress(OSError):
            output.print_json({"error": cause, "exit_code": code})
    return code


def _explain(error: BaseException) -> tuple[str, int]:
    if not isinstance(error, Error):
        error = RuntimeFailure(f"{type(error).__name__}: {error} (PORTALSPACE_DEBUG=1 shows where)")
    return str(error), error.exit_code
