"""Chat on the screen, and typed lines for one session or another."""

import difflib
from collections.abc import AsyncIterable, Callable, Collection, Sequence

from portalspace.actors.errors import ConfigError, Error
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.api.chat_lines import split_word
from portalspace.headless import chat_box, stuck
from portalspace.headless.supervisor import Supervisor

_HELP = (
    *chat_box.HELP,
    "@ID LINE             one line for that session",
    "/session ID          choose where lines go",
    "/sessions            list them",
    "/stuck [ID]          show what a bot awaits, its actions and its last events",
    "/quit [ID]           log one off, or all",
)


class _NoSuchSession(ConfigError):
    pass


class Console:
    """A script, which cannot see an answer, is stopped where it names a session wrongly."""

    def __init__(
        self,
        sessions: Sequence[Supervisor],
        show: Callable[[str], None],
        *,
        passwords: Collection[str] = (),
        is_script: bool = False,
    ) -> None:
        self._sessions = {session.id: session for session in sessions}
        self._chosen: Supervisor | None = sessions[0]
        self._show, self._is_script = show, is_script
        self._passwords = {password.strip() for password in passwords}
        for session in sessions:
            session.on_chat = self._on_chat

    async def serve(self, lines: AsyncIterable[str]) -> None:
        """Each line waits for the one before, so a piped script runs in order."""
        async for typed in lines:
            session, line = self._addressed(typed.strip())
            try:
                if line and {line, typed.strip()} & self._passwords:
                    raise ConfigError("that line is a password, so it was not sent")
                await self._obey(session, line)
            except (Error, ValueError) as error:
                self._say(session or self._chosen, f"[failed] {error}")
                if self._is_script and isinstance(error, _NoSuchSession):
                    for each in self._sessions.values():
                        each.stop(ConfigError(f"the script was stopped: {error}"))
                    return

    def _addressed(self, line: str) -> tuple[Supervisor | None, str]:
        """An @ before anything but an id starts a server's command."""
        ids = [name for name in self._sessions if f"{line} ".startswith(f"@{name} ")]
        if not ids:
            return None, line
        name = max(ids, key=len)
        return self._sessions[name], line.removeprefix(f"@{name}").strip()

    async def _obey(self, addressed: Supervisor | None, line: str) -> None:
        word, argument = split_word(line)
        match word.lower():
            case "":
                pass
            case "/help":
                for each in _HELP:
                    self._show(each)
            case "/sessions" if not argument:
                for each_session in self._sessions.values():
                    mark = "*" if each_session is self._chosen else " "
                    self._show(f"{mark} {each_session.id}: {each_session.state}")
            case "/session":
                self._chosen = None  # and stays so if the name is wrong
                self._chosen = self._named(argument)
            case "/quit":
                for each_session in self._meant(argument, addressed):
                    each_session.stop()
            case "/stuck":
                for each_session in self._meant(argument, addressed):
                    for each in await stuck.describe(each_session):
                        self._say(each_session, each)
            case other if len(self._sessions) > 1 and _resembles_session(other):
                self._chosen = None
                raise _NoSuchSession("did you mean /session ID?")
            case other if len(self._sessions) > 1 and _resembles_address(other, argument):
                raise _NoSuchSession(f"no session is called {word[1:]!r}")
            case _:
                session = addressed or self._chosen
                if session is None:
                    raise _NoSuchSession("not sent: first choose a session, with /session ID")
                for answer in await chat_box.submit(await session.started(), line):
                    self._say(session, answer)

    def _meant(self, name: str, addressed: Supervisor | None) -> list[Supervisor]:
        only = self._named(name) if name else addressed
        return [only] if only else list(self._sessions.values())

    def _named(self, name: str) -> Supervisor:
        if name not in self._sessions:
            raise _NoSuchSession(f"no session is called {name!r}: {', '.join(self._sessions)}")
        return self._sessions[name]

    def _on_chat(self, session: Supervisor, event: Chat | Notice) -> None:
        for line in chat_box.show(event):
            self._say(session, line)

    def _say(self, session: Supervisor | None, line: str) -> None:
        self._show(f"[{session.id}] {line}" if session and len(self._sessions) > 1 else line)


def _resembles_session(word: str) -> bool:
    """A misspelt /session would leave the next lines going to the wrong character."""
    return word.startswith(("/", "@")) and bool(
        difflib.get_close_matches(word[1:], ["session"], cutoff=0.8)
    )


def _resembles_address(word: str, rest: str) -> bool:
    """Of the server's commands, only @sudo is followed by another command."""
    return word.startswith("@") and word != "@sudo" and rest.startswith(("/", "@"))
