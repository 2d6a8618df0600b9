import json

import attrs
import trio

from portalspace.headless.config import SessionConfig
from portalspace.headless.options import RunOptions
from portalspace.headless.supervisor import Supervisor
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.options import Plan
from portalspace.net import messages as m
from portalspace.testing import Simulation


def session(account="alice", *, password="practice", reconnect=True, **choices):
    """`choices` are fields of `RunOptions` or of `SessionConfig`."""
    options = {name: choices.pop(name) for name in attrs.fields_dict(RunOptions) if name in choices}
    server = ServerAddress.parse(Simulation.address)
    config = SessionConfig(id=account, server=server, account=account, **choices)
    plan = Plan(
        account=account,
        password=password,
        character=config.character,
        enter_world=config.policy is not None,
        reconnect=reconnect,
    )
    return Supervisor(config, plan, RunOptions(**options))


async def run_beside(sim, sessions, script):
    """Runs the sessions while `script` runs, and then logs them off."""
    async with trio.open_nursery() as nursery:
        for each in sessions:
            nursery.start_soon(each.run, sim.runtime)
        await script()
        for each in sessions:
            each.stop()


def status_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def document(*sessions, **members):
    """A config with these sessions, each given by how it differs from a plain one."""
    plain = [
        {
            "id": f"s{n}",
            "endpoint": {"host": "127.0.0.1", "port": 9000},
            "account": f"account{n}",
            "credential": {"provider": "environment", "reference": f"PASSWORD_{n}"},
            "character": {"index": 0},
            "policy": {"id": "idle"},
        }
        | changes
        for n, changes in enumerate(sessions)
    ]
    kept = [{name: value for name, value in each.items() if value is not ...} for each in plain]
    return json.dumps({"version": 1, "sessions": kept} | members, indent=2)


def said(sandbox, who):
    talk = trio.from_thread.run_sync(sandbox.server.received, who, m.Talk, trio_token=sandbox.token)
    return [each.text for each in talk]
