"""`portalspace validate`"""

import click

from portalspace.cli.common import json_option
from portalspace.cli.output import complain, print_json, say
from portalspace.headless.config import load_config
from portalspace.headless.config_format import VERSION
from portalspace.hosting.paths import user_path


@click.command(epilog="Example: portalspace validate --config bots.json")
@click.option("--config", "path", required=True, metavar="FILE", help="In OpenAC's format.")
@json_option
def validate(path: str, as_json: bool) -> None:
    """Check a config file, and show which host each password would be sent to.

    It reads no password, runs no bot and connects to nothing.
    """
    config = load_config(user_path(path))
    if as_json:
        sessions = [
            {
                "id": session.id,
                "server": str(session.server),
                "account": session.account,
                "character": session.character,
                "policy": session.policy,
                "password_from": session.credential and session.credential.source,
                "bot": session.bot,
            }
            for session in config.sessions
        ]
        print_json({"version": VERSION, "sessions": sessions, "warnings": config.warnings})
        return
    for warning in config.warnings:
        complain(f"warning: {warning}")
    say(f"Configuration valid: version {VERSION}, {len(config.sessions)} session(s).")
    for session in config.sessions:
        assert session.credential is not None
        say(f"{session.id}: sends the password in {session.credential.source} to {session.server}")
        if session.bot:
            say(f"{session.id}: runs the Python code {session.bot}")
