"""The bots that a run has loaded, and their replacement when a file is saved."""

import contextlib
import copy
import functools
import importlib.util
import logging
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType

import trio

from portalspace.actors.errors import ConfigError
from portalspace.api.client import Bot
from portalspace.headless.logs import for_session
from portalspace.hosting.user_code import find_bot, load_module, split_spec

logger = logging.getLogger("portalspace.headless")


class LoadedBot:
    """One session's bot. `function` is replaced at a reload, which then calls `on_reload`."""

    def __init__(
        self, session_id: str, module: ModuleType, name: str, settings: Mapping[str, object]
    ) -> None:
        self.session_id, self.file = session_id, Path(str(module.__file__))
        self.on_reload: Callable[[], object] = lambda: None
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
        self._bots: list[LoadedBot] = []
        self._imported: dict[Path, str] = {}

    def load(self, session_id: str, spec: str, settings: Mapping[str, object]) -> LoadedBot:
        path, name = split_spec(spec)
        if path.resolve() not in self._modules:
            self._modules[path.resolve()] = load_module(path)
        self._bots.append(LoadedBot(session_id, self._modules[path.resolve()], name, settings))
        return self._bots[-1]

    async def reload_when_saved(self) -> None:
        """Watches folders and not files, since many editors save by replacing the file."""
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        folders = {file.parent for file in self._modules}
        async for changes in watchfiles.awatch(*folders, recursive=False):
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

    async def _reload(self, file: Path) -> None:
        module: ModuleType | None = None
        for bot in [bot for bot in self._bots if bot.file == file]:
            try:
                if module is None:
                    module = await trio.to_thread.run_sync(
                        load_module, file, abandon_on_cancel=True
                    )
                bot.reload_from(module)
            except ConfigError as error:
                with for_session(bot.session_id):
                    logger.error("%s; the bot stays as it was", error)

    def _note_imports(self) -> None:
        """A module stays noted after a failed import, so that saving its mended file reloads."""
        folders = {file.parent for file in self._modules}
        for name, module in list(sys.modules.items()):
            file = Path(getattr(module, "__file__", None) or "")
            if file.parent in folders and name == file.stem:
                self._imported[file] = name


def _forget_module(name: str, file: Path) -> None:
    sys.modules.pop(name, None)
    # Python would trust its cache of a file that is saved twice in one second.
    with contextlib.suppress(OSError):
        Path(importlib.util.cache_from_source(str(file))).unlink()
