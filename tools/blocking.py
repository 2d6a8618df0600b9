"""Writes client/api/blocking_calls.py: a blocking copy of each of the client's async methods.

The signatures and docstrings are copied whole, so that editors and type checkers see them. Only
source is read, so this runs when the copies are out of date or missing.
"""

import ast
from pathlib import Path

API = Path(__file__).parent.parent / "client" / "api"

_BY_HAND = {"close"}

_HEAD = '''"""The blocking copies of the async methods of `Client`."""

# Written by `python -m tools.generate` from client.py and verbs/. Do not edit.

{imports}
from portalspace.api.jobs import block_on


def block(coroutine: Coroutine[Any, Any, T]) -> T:
    if trio.lowlevel.in_trio_run():
        coroutine.close()
        raise RuntimeError("a blocking call would stop this trio run; await the Client instead")
    return block_on(coroutine)


class BlockingCalls:
    _client: Client

'''
_OWN_IMPORTS = """
import trio
from collections.abc import Coroutine
from typing import Any
from portalspace.api.client import Client, T
"""


def source() -> str:
    imports: dict[str, str] = {}
    methods: list[str] = []
    _note_imports(imports, ast.parse(_OWN_IMPORTS), "")
    for path in (API / "client.py", *sorted(API.glob("verbs/*.py"))):
        text = path.read_text(encoding="utf-8")
        module = ast.parse(text)
        home = ".".join(("portalspace.api", *path.relative_to(API).with_suffix("").parts))
        _note_imports(imports, module, home)
        methods += (
            _blocking_copy(node, text.splitlines())
            for each in module.body
            if isinstance(each, ast.ClassDef)
            for node in each.body
            if isinstance(node, ast.AsyncFunctionDef)
            and not (node.name.startswith("_") or node.name in _BY_HAND)
        )
    return _HEAD.format(imports="\n".join(imports.values())) + "\n".join(methods)


def _note_imports(imports: dict[str, str], module: ast.Module, home: str) -> None:
    """Notes how to import each name that a signature in the module could use."""
    for node in module.body:
        match node:
            case ast.Import() | ast.ImportFrom():
                origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    line = f"{origin}import {ast.unparse(alias)}"
                    imports.setdefault(alias.asname or alias.name, line)
            case ast.Assign(targets=[ast.Name(id=name)]):
                imports.setdefault(name, f"from {home} import {name}")


def _blocking_copy(method: ast.AsyncFunctionDef, lines: list[str]) -> str:
    taken, first = method.args, method.body[0]
    passed = [each.arg for each in (*taken.posonlyargs, *taken.args)][1:]
    passed += [f"*{taken.vararg.arg}"] if taken.vararg else []
    passed += [f"{each.arg}={each.arg}" for each in taken.kwonlyargs]
    passed += [f"**{taken.kwarg.arg}"] if taken.kwarg else []
    end = first.end_lineno if ast.get_docstring(method) else first.lineno - 1
    head = "\n".join(lines[method.lineno - 1 : end]).replace("async def", "def", 1)
    return f"{head}\n        return block(self._client.{method.name}({', '.join(passed)}))\n"
