"""`portalspace validate`"""

import logging
from pathlib import Path

import click

from portalspace.cli.common import dats_option, json_option
from portalspace.cli.output import complain, print_json, say
from portalspace.headless import config_format, profile_format
from portalspace.headless.config import load_config
from portalspace.headless.logs import logging_at
from portalspace.headless.profile import Profile, load_profile
from portalspace.hosting.options import default_dats_folder
from portalspace.hosting.paths import AnyPath, user_path
from portalspace.kit import ChatLine


@click.command(epilog="Example: portalspace validate --config bots.json")
@click.option("--config", "path", metavar="FILE", help="In OpenAC's format.")
@click.option("--profile", metavar="FILE.toml", help="A bot's profile, instead.")
@dats_option
@json_option
def validate(path: str | None, profile: str | None, dats: str | None, as_json: bool) -> None:
    """Check a config or a profile, and the files that it names.

    It shows which host each password would be sent to, and what a route would say. It reads no
    password, runs no bot and connects to nothing.
    """
    if path is not None and profile is None:
        _validate_config(user_path(path), dats, as_json)
    elif profile is not None and path is None:
        _validate_profile(user_path(profile), dats, as_json)
    else:
        raise click.UsageError("Give either --config or --profile.")


def _validate_config(path: Path, dats: AnyPath | None, as_json: bool) -> None:
    config = load_config(path)
    paths = dict.fromkeys(each.profile for each in config.sessions if each.profile)
    profiles = {each: _load(each, dats or config.dats) for each in paths}
    warnings = [*config.warnings, *(line for _, lines in profiles.values() for line in lines)]
    version = config_format.VERSION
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
                "profile": session.profile and str(session.profile),
            }
            for session in config.sessions
        ]
        print_json({"version": version, "sessions": sessions, "warnings": warnings})
        return
    for warning in warnings:
        complain(f"warning: {warning}")
    say(f"Configuration valid: version {version}, {len(config.sessions)} session(s).")
    for session in config.sessions:
        assert session.credential is not None
        say(f"{session.id}: sends the password in {session.credential.source} to {session.server}")
        if session.bot:
            say(f"{session.id}: runs the Python code {session.bot}")
        if session.profile:
            say(f"{session.id}: runs the profile {session.profile}")
            for line in _typed_lines(profiles[session.profile][0]):
                say(f"{session.id}: its route types {line!r}")


def _validate_profile(path: Path, dats: AnyPath | None, as_json: bool) -> None:
    profile, warnings = _load(path, dats)
    version, parts = profile_format.VERSION, [type(each).__name__ for each in profile.make_parts()]
    waypoints = len(profile.route.waypoints) if profile.route else None
    rules = len(profile.loot.rules) if profile.loot else None
    if as_json:
        counts = {"waypoints": waypoints, "loot_rules": rules, "typed_lines": _typed_lines(profile)}
        print_json({"version": version, "parts": parts, **counts, "warnings": warnings})
        return
    for warning in warnings:
        complain(f"warning: {warning}")
    say(f"Profile valid: version {version}.")
    say(f"Most urgent first: {', '.join(dict.fromkeys(parts))}.")
    if profile.route:
        say(f"The route is of the kind {profile.route.kind}, with {waypoints} waypoint(s).")
    for line in _typed_lines(profile):
        say(f"The route types {line!r}")
    if profile.loot:
        say(f"The loot profile has {rules} rule(s).")


def _load(path: Path, dats: AnyPath | None) -> tuple[Profile, list[str]]:
    """The profile and its warnings."""
    with logging_at(logging.ERROR):  # Loading logs the warnings that are returned here.
        profile = load_profile(path)
    warnings = [*filter(None, [profile.check_spells(dats)])]
    if loot := profile.loot:
        warnings += [f"{path}: loot.profile: {each}" for each in loot.warnings]
        if not (dats or default_dats_folder()) and (count := len(loot.rules_that_need_dats)):
            warnings.append(f"{path}: loot.profile has {count} rule(s) that need --dats")
    return profile, warnings


def _typed_lines(profile: Profile) -> list[str]:
    waypoints = profile.route.waypoints if profile.route else ()
    return list(dict.fromkeys(each.text for each in waypoints if isinstance(each, ChatLine)))
