"""Finds the features, so that no list of them has to be kept by hand."""

import functools
import importlib
import pkgutil
from collections.abc import Mapping
from types import ModuleType

from portalspace.actors import features
from portalspace.actors.character.tracker import routes
from portalspace.net.messages import PingResponse, ServerMessage


@functools.cache
def load() -> tuple[ModuleType, ...]:
    """Imports every module of every feature, which registers their readers, in a fixed order."""
    found = pkgutil.walk_packages(features.__path__, f"{features.__name__}.")
    return tuple(importlib.import_module(module.name) for module in found)


@functools.cache
def inbound() -> Mapping[str, frozenset[type[ServerMessage]]]:
    """For each inbound route, the messages that the Character takes from it."""
    load()
    taken: dict[type[ServerMessage], str] = {PingResponse: "character", **routes()}
    return {
        route: frozenset(kind for kind in taken if taken[kind] == route)
        for route in dict.fromkeys(taken.values())
    }
