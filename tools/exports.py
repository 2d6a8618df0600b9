"""Writes client/__init__.py, which imports each public name on first use.

Every public action, event, value and error of the modules in `SEARCHED` is exported without being
listed. Add any other name to `LISTED`. Only source is read, so this runs when imports are broken.
"""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent

SEARCHED = (
    "actors/errors.py",
    "actors/events/*.py",
    "actors/features/*/actions.py",
    "actors/features/*/events.py",
    "actors/features/*/state.py",
    "actors/features/sending.py",
    "actors/features/uninterpreted.py",
)
INTERNAL = {"Effects", "Modifier", "Obey", "Sheet"}

LISTED = {
    "actors.entity": "Entity Kind",
    "actors.features.state": "CharacterState",
    "actors.features.travel.journeys": "ExtendAtlas GoTo RouteTo",
    "actors.hosts.backoff": "Backoff Retrying",
    "actors.hosts.host": "Host",
    "actors.protocol.hosts": "Action",
    "actors.session.creation": "NewCharacter",
    "actors.snapshot": "Course Phase SessionStatus Snapshot Traffic WorldView",
    "api.base_client": "Activity",
    "api.blocking": "BlockingClient connect_blocking",
    "api.client": "Client",
    "api.connecting": "connect delete_character list_characters restore_character",
    "api.replay": "Replay",
    "api.runtime": "Runtime",
    "api.scripts": "destination run_script",
    "api.stopping": "stop_requested",
    "hosting.links.loopback": "open_sandbox",
    "hosting.journal.rerun": "Divergence",
    "api.streams": "EventStream",
    "api.jobs": "Job JobCancelled",
    "net.names.error_codes": "ErrorCode",
    "net.names.text_error_codes": "TextErrorCode",
    "viewer": "Viewer view",
    "world.motion.orders": (
        "ChargeJump Follow Gesture HoldKeys Jump MoveTo Reposition Stop Target TurnTo"
    ),
    "world.navigation.atlas": "Atlas PortalLink RecallLink",
    "world.navigation.route": "Route Waypoint Why",
    "world.notation": "InvalidPosition MapCoordinates",
    "world.position": "Position",
    "world.vectors": "Quat Vec3",
}

_TEMPLATE = '''"""An embeddable, actor-model Asheron's Call client runtime."""

# Written by `python -m tools.generate` from tools/exports.py. Do not edit.

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
{imports}
else:
    # Each name is imported on first use, so that importing the package costs next to nothing.
    _HOMES = {homes}
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")
        globals()[name] = getattr(importlib.import_module(f"{{__name__}}.{{_HOMES[name]}}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
'''


def homes() -> dict[str, str]:
    """The module of each public name."""
    found = [(name, module) for module, names in LISTED.items() for name in names.split()]
    for path in (path for pattern in SEARCHED for path in ROOT.glob(pattern)):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        body = ast.parse(path.read_text(encoding="utf-8")).body
        classes = (node.name for node in body if isinstance(node, ast.ClassDef))
        found += ((name, module) for name in classes if name[0] != "_" and name not in INTERNAL)
    table: dict[str, str] = {}
    for name, module in sorted(found):
        if table.setdefault(name, module) != module:
            raise SystemExit(f"both {table[name]} and {module} would export {name}")
    return table


def source() -> str:
    table = homes()
    imports = (
        f"    from portalspace.{home} import {name} as {name}" for name, home in table.items()
    )
    return _TEMPLATE.format(imports="\n".join(imports), homes=table)
