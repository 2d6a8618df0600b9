import ast
import subprocess
import sys
from pathlib import Path

import pytest

import portalspace


def modules_after(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(run.stdout.split())


def test_type_checkers_and_python_see_the_same_names():
    tree = ast.parse(Path(portalspace.__file__).read_text(encoding="utf-8"))
    typed = {
        alias.asname: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("portalspace")
        for alias in node.names
    }
    assert sorted(typed) == sorted(portalspace.__all__) == sorted(portalspace._HOMES)
    for name, module in typed.items():
        assert getattr(portalspace, name) is getattr(sys.modules[module], name)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'conect'"):
        _ = portalspace.conect


def test_importing_the_package_imports_nothing_more():
    loaded = modules_after("import portalspace")
    assert {name for name in loaded if name.startswith(("portalspace", "trio"))} == {"portalspace"}


def test_a_running_client_loads_no_viewer_library():
    loaded = modules_after(
        "import portalspace, trio\n"
        "async def main():\n"
        "    async with portalspace.open_sandbox(log_off_time=0, world='empty') as sandbox:\n"
        "        async with portalspace.connect(sandbox.address, account='a', password='b') as c:\n"
        "            await c.say('hello')\n"
        "trio.run(main)"
    )
    assert "portalspace.api.client" in loaded
    assert not loaded & {"portalspace.viewer", "starlette", "hypercorn", "click", "rich", "dpkt"}
