"""Chat on the screen, and typed lines for one session or another."""

from collections.abc import AsyncIterable, Callable, Sequence

from portalspace.actors.errors import ConfigError, Error
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.api.chat_lines import split_word
from portalspace.headless import chat_box
from portalspace.headless.supervisor import Supervisor

_HELP = (
    *chat_box.HELP,
    "@ID LINE             one line for that session",
    "/session ID          choose where lines go",
    "/sessions            list them",
    "/quit [ID]           log one off, or all",
)


class Console:
    def __init__(self, sessions: Sequence[Supervisor], show: Callable[[str], None]) -> None:
        self._sessions = {session.id: session for session in sessions}
        self._chosen, self._show = sessions[0], show
        for session in sessions:
            session.on_chat = self._on_chat

    async def serve(self, lines: AsyncIterable[str]) -> None:
        """Each line waits for the one before, so a piped script runs in order."""
        async for line in lines:
            session, line = self._addressed(line.strip())
            try:
                await self._obey(session, line)
            except (Error, ValueError) as error:
                self._say(session or self._chosen, f"[failed] {error}")

    def _addressed(self, line: str) -> tuple[Supervisor | None, str]:
        """An @ before anything but an id starts a server's command."""
        ids = [name for name in self._sessions if f"{line} ".startswith(f"@{name} ")]
        if not ids:
            return None, line
        name = max(ids, key=len)
        return self._sessions[name], line.removeprefix(f"@{name}")

    async def _obey(self, addressed: Supervisor | None, line: str) -> None:
        word, argument = split_word(line)
        match word.lower():
            case "":
                pass
            case "/help":
                for each in _HELP:
                    self._show(each)
            case "/sessions":
                for session in self._sessions.values():
                    mark = "*" if session is self._chosen else " "
                    self._show(f"{mark} {session.id}: {session.state}")
            case "/session":
                self._chosen = self._named(argument)
            case "/quit":
                only = self._named(argument) if argument else addressed
                for session in [only] if only else self._sessions.values():
                    session.stop()
            case _:
                session = addressed or self._chosen
                for answer in await chat_box.submit(await session.started(), line):
                    self._say(session, answer)

    def _named(self, name: str) -> Supervisor:
        if name not in self._sessions:
            raise ConfigError(f"no session is called {name!r}: {', '.join(self._sessions)}")
        return self._sessions[name]

    def _on_chat(self, session: Supervisor, event: Chat | Notice) -> None:
        for line in chat_box.show(event):
            self._say(session, line)

    def _say(self, session: Supervisor, line: str) -> None:
        self._show(f"[{session.id}] {line}" if len(self._sessions) > 1 else line)
