"""`portalspace validate`"""

from pathlib import Path

import click

from portalspace.cli.common import json_option
from portalspace.cli.output import complain, print_json, say
from portalspace.headless.config import load_config
from portalspace.headless.config_format import VERSION


@click.command(epilog="Example: portalspace validate --config bots.json")
@click.option("--config", "path", required=True, metavar="FILE", help="In OpenAC's format.")
@json_option
def validate(path: str, as_json: bool) -> None:
    """Check a config file, without reading a password or connecting."""
    config = load_config(Path(path))
    if as_json:
        sessions = [
            {
                "id": session.id,
                "server": str(session.server),
                "account": session.account,
                "character": session.character,
                "policy": session.policy,
            }
            for session in config.sessions
        ]
        print_json({"version": VERSION, "sessions": sessions, "warnings": config.warnings})
        return
    for warning in config.warnings:
        complain(f"warning: {warning}")
    say(f"Configuration valid: version {VERSION}, {len(config.sessions)} session(s).")
