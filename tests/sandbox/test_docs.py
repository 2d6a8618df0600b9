from portalspace.sandbox import Sandbox
from tests import checkout

PAGE = checkout.page("sandbox")


def test_the_samples_run():
    scripting, defining = checkout.samples("sandbox")
    exec(scripting, {})
    exec(defining, {})


def test_every_public_name_is_described():
    names = [name for name in dir(Sandbox) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in PAGE] == []
