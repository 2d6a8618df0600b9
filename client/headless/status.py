"""A session's status file: one JSON line an event, in OpenAC's vocabulary."""

import datetime
import json
import logging
from pathlib import Path

from portalspace.actors.errors import ConfigError, CredentialError, Error, LoginRefused
from portalspace.actors.events.base import Event
from portalspace.actors.events.session import (
    CharacterSelected,
    Connected,
    Disconnected,
    EnteredWorld,
)

logger = logging.getLogger("portalspace.headless")

VERSION = 1

_EXIT_REASONS = {
    3: "configuration-error",
    4: "credential-error",
    5: "connection-error",
    6: "runtime-fault",
}


class StatusFile:
    """The file is opened anew for each line, so that it can be rotated.

    A line that cannot be written is lost and leaves its cause in `error`. Later ones are tried.
    """

    def __init__(self, path: Path | None, session_id: str) -> None:
        self.error: Error | None = None
        self._path, self._session_id = path, session_id
        self._character: dict[str, object] = {}
        self._connected = self._failing = False

    def note(self, event: Event) -> None:
        match event:
            case Connected(account, slots, characters):
                self._connected = True
                roster = [
                    {"id": each.guid, "name": each.name, "secondsGreyedOut": each.delete_seconds}
                    for each in characters
                ]
                self.write("connected")
                self.write("characterList", accountName=account, slotCount=slots, characters=roster)
            case CharacterSelected(character):
                self._character = {"characterId": character.guid, "characterName": character.name}
            case EnteredWorld():
                self.write("enteredWorld", **self._character)
            case Disconnected(error=error, restarting=restarting) if self._connected:
                self._connected = False
                reason = "connection-lost" if error else "reconnect" if restarting else "stopped"
                self.write("disconnected", reason=reason)

    def note_exit(self, error: Error | None, *, probe: bool) -> None:
        if error is None:
            self.write("exited", code=0, reason="probe" if probe else "graceful")
            return
        refused = isinstance(error, LoginRefused | CredentialError)
        words = {"serverMessage": str(error)} if refused else {}
        self.write("exited", code=error.exit_code, reason=_EXIT_REASONS[error.exit_code], **words)

    def write(self, event: str, **members: object) -> None:
        if self._path is None:
            return
        time = f"{datetime.datetime.now(datetime.UTC):%Y-%m-%dT%H:%M:%S.%f}0+00:00"
        line = {"v": VERSION, "e": event, "t": time, "sessionId": self._session_id, **members}
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8", newline="\n") as file:
                file.write(json.dumps(line, separators=(",", ":")) + "\n")
        except OSError as error:
            self.error = ConfigError(f"lines of the status file {self._path} were lost")
            if not self._failing:
                logger.warning("cannot write the status file %s: %s", self._path, error.strerror)
            self._failing = True
        else:
            self._failing = False
