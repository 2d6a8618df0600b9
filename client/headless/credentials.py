"""Where a config's passwords come from."""

import getpass
import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

import attrs

from portalspace.actors.errors import CredentialError
from portalspace.headless.keyboard import LINE_LIMIT, Keyboard


@attrs.frozen
class Credential:
    provider: str
    reference: str

    def password(self, keyboard: Keyboard) -> str:
        """Raises CredentialError, which names the reference and never the secret."""
        return PROVIDERS[self.provider](self.reference, keyboard)

    @property
    def source(self) -> str:
        """Where the password comes from, in words that cannot give it away."""
        if self.provider == "environment":
            return _describe_variable(self.reference)
        return f"the file {self.reference}" if self.provider == "file" else "standard input"


def _describe_variable(variable: str) -> str:
    # Anything but a name in the usual capitals may be the password itself, in the wrong place.
    is_a_name = re.fullmatch("[A-Z_][A-Z0-9_]*", variable) or variable in os.environ
    return f"the environment variable {variable if is_a_name else 'that `reference` names'}"


def _from_environment(variable: str, keyboard: Keyboard) -> str:
    if password := os.environ.get(variable):
        return password
    raise CredentialError(f"{_describe_variable(variable)} is not set, or is empty")


def _from_standard_input(label: str, keyboard: Keyboard) -> str:
    password = getpass.getpass(f"{label}: ") if keyboard.is_terminal else keyboard.read_line()
    if password:
        return password
    raise CredentialError(f"standard input has no line for {label}, or an empty one")


def _from_file(name: str, keyboard: Keyboard) -> str:
    path = Path(name)
    try:
        _check_private(path)
        with path.open(encoding="utf-8-sig") as file:
            password = file.read(LINE_LIMIT).rstrip("\n")
    except OSError as error:
        raise CredentialError(f"cannot read the password file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CredentialError(f"the password file {path} must be saved as UTF-8") from None
    if not password or "\n" in password:
        raise CredentialError(f"the password file {path} must hold one line")
    return password


def _check_private(path: Path) -> None:
    mode = path.lstat().st_mode
    if not stat.S_ISREG(mode):
        raise CredentialError(f"the password file {path} must be a plain file, and not a link")
    if os.name == "posix" and mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise CredentialError(f"the password file {path} is open to other users; chmod 600 it")


PROVIDERS: dict[str, Callable[[str, Keyboard], str]] = {
    "environment": _from_environment,
    "standardInput": _from_standard_input,
    "file": _from_file,
}
