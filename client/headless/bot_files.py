"""The bots that a run has loaded, and their replacement when a file is saved."""

import contextlib
import copy
import functools
import importlib.util
import logging
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

import trio

from portalspace.actors.errors import ConfigError
from portalspace.api.client import Bot
from portalspace.headless.logs import for_session
from portalspace.headless.profile import Profile
from portalspace.hosting.user_code import find_bot, load_module, split_spec

logger = logging.getLogger("portalspace.headless")


class LoadedBot:
    """One session's bot. `function` is replaced at a reload, which then calls `on_reload`."""

    always_restarts = False

    def __init__(self, session_id: str, file: Path) -> None:
        self.session_id, self.file = session_id, file
        self.on_reload: Callable[[], object] = lambda: None

    @property
    def function(self) -> Bot:
        raise NotImplementedError


class ProfileBot(LoadedBot):
    always_restarts = True

    def __init__(self, session_id: str, load: Callable[[], Profile]) -> None:
        self._load, self.profile = load, load()
        self._bot = self.profile.make_bot()
        super().__init__(session_id, self.profile.files[0])

    @property
    def function(self) -> Bot:
        return self._bot

    @property
    def files(self) -> set[Path]:
        return {file.resolve() for file in self.profile.files}

    async def reload(self) -> None:
        self.profile = await trio.to_thread.run_sync(self._load, abandon_on_cancel=True)
        self._bot = self.profile.make_bot()
        self.on_reload()


class PythonBot(LoadedBot):
    def __init__(
        self, session_id: str, module: ModuleType, name: str, settings: Mapping[str, object]
    ) -> None:
        super().__init__(session_id, Path(str(module.__file__)))
        self._name, self._settings = name, settings
        self._function = find_bot(module, name, settings)

    @property
    def function(self) -> Bot:
        """Each run gets the settings as the config has them, whatever an earlier one changed."""
        return functools.partial(self._function, **copy.deepcopy(self._settings))

    def reload_from(self, module: ModuleType) -> None:
        self._function = find_bot(module, self._name, self._settings)
        self.on_reload()


class BotFiles:
    """Each file is loaded once, however many sessions run a bot from it."""

    def __init__(self) -> None:
        self._modules: dict[Path, ModuleType] = {}
        self._bots: list[PythonBot] = []
        self.profiles: list[ProfileBot] = []
        self._imported: dict[Path, str] = {}

    def load(self, session_id: str, spec: str, settings: Mapping[str, object]) -> LoadedBot:
        path, name = split_spec(spec)
        if path.resolve() not in self._modules:
            self._modules[path.resolve()] = load_module(path)
        self._bots.append(PythonBot(session_id, self._modules[path.resolve()], name, settings))
        return self._bots[-1]

    def load_profile(self, session_id: str, load: Callable[[], Profile]) -> LoadedBot:
        self.profiles.append(ProfileBot(session_id, load))
        return self.profiles[-1]

    async def reload_when_saved(self) -> None:
        """Watches folders and not files, since many editors save by replacing the file."""
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        files = set(self._modules).union(*(bot.files for bot in self.profiles))
        folders = {file.parent for file in files}
        # Not `awatch`, which goes through anyio, whose new releases need a newer trio than we do.
        stop = threading.Event()
        watcher = watchfiles.watch(*folders, recursive=False, stop_event=stop)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_set_when_cancelled, stop)
            while changes := await trio.to_thread.run_sync(lambda: next(watcher, None)):
                await self.reload({Path(name) for _, name in changes})

    async def reload(self, saved: set[Path]) -> None:
        """Loads a bot's file again if it was saved, or if a module imported from beside it was."""
        self._note_imports()
        folders = {file.parent for file in saved & self._imported.keys()}
        for file, name in self._imported.items():
            if file.parent in folders:
                _forget_module(name, file)
        for file in self._modules:
            if file in saved or file.parent in folders:
                await self._reload(file)
        for bot in self.profiles:
            if saved & bot.files:
                with _keeping_on_error(bot):
                    await bot.reload()

    async def _reload(self, file: Path) -> None:
        module: ModuleType | None = None
        for bot in [bot for bot in self._bots if bot.file == file]:
            with _keeping_on_error(bot):
                if module is None:
                    module = await trio.to_thread.run_sync(
                        load_module, file, abandon_on_cancel=True
                    )
                bot.reload_from(module)

    def _note_imports(self) -> None:
        """A module stays noted after a failed import, so that saving its mended file reloads."""
        folders = {file.parent for file in self._modules}
        for name, module in list(sys.modules.items()):
            file = Path(getattr(module, "__file__", None) or "")
            if file.parent in folders and name == file.stem:
                self._imported[file] = name


async def _set_when_cancelled(event: threading.Event) -> None:
    try:
        await trio.sleep_forever()
    finally:
        event.set()


@contextlib.contextmanager
def _keeping_on_error(bot: LoadedBot) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        with for_session(bot.session_id):
            logger.error("%s; the bot stays as it was", error)


def _forget_module(name: str, file: Path) -> None:
    sys.modules.pop(name, None)
    # Python would trust its cache of a file that is saved twice in one second.
    with contextlib.suppress(OSError):
        Path(importlib.util.cache_from_source(str(file))).unlink()
