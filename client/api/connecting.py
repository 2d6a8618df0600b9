"""Logging in."""

import contextlib
from collections.abc import AsyncIterator
from typing import Literal, Unpack

import attrs

from portalspace.actors.events.session import CharacterSelected, Connected
from portalspace.actors.session.creation import NewCharacter
from portalspace.api.client import Client
from portalspace.api.runtime import Runtime
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.options import Options, Plan, conceal_password
from portalspace.hosting.paths import AnyPath
from portalspace.hosting.waiting import off_the_loop
from portalspace.net.passwords import concealed

Server = str | tuple[str, int]


@contextlib.asynccontextmanager
async def connect(
    server: Server, *, runtime: Runtime | None = None, **options: Unpack[Options]
) -> AsyncIterator[Client]:
    """Enters the world, under trio or asyncio, and logs off however the block is left.

    `account` and `password` are required. `character` is a name or an index, and `create` a name
    or a `NewCharacter` to make if the account lacks it. `reconnect` is a bool or a `Backoff`.
    `dats` is the folder of the game's data, `record` a pcap file to write, and `journal` a file
    from which the run can be replayed exactly. Without a `runtime` it runs one of its own.
    """
    conceal_password(options)
    async with open_client(server, Plan(**options), runtime) as client:
        await client.ready()
        yield client


async def list_characters(
    server: Server,
    *,
    account: str,
    password: str,
    create: str | NewCharacter | None = None,
    dats: AnyPath | None = None,
    runtime: Runtime | None = None,
) -> Connected:
    """Logs in without entering the world. `create` is a character to make if it is lacking."""
    password = concealed(password)
    plan = Plan(account=account, password=password, create=create, dats=dats, enter_world=False)
    return await _visit_lobby(server, plan, runtime)


async def delete_character(
    server: Server, name: str, *, account: str, password: str, runtime: Runtime | None = None
) -> Connected:
    """Deletes the character, and returns the new list. ACE can restore it for an hour."""
    password = concealed(password)
    return await _visit_lobby(server, _errand("delete", name, account, password), runtime)


async def restore_character(
    server: Server, name: str, *, account: str, password: str, runtime: Runtime | None = None
) -> Connected:
    """Brings back a character that is being deleted, and returns the new list."""
    password = concealed(password)
    return await _visit_lobby(server, _errand("restore", name, account, password), runtime)


def _errand(errand: Literal["delete", "restore"], name: str, account: str, password: str) -> Plan:
    if not isinstance(name, str):  # An index could come to mean another character.
        raise TypeError(f"the character to {errand} must be given by its name, not {name!r}")
    return Plan(
        account=account, password=password, character=name, enter_world=False, errand=errand
    )


async def _visit_lobby(server: Server, plan: Plan, runtime: Runtime | None) -> Connected:
    async with open_client(server, plan, runtime) as client:
        roster = await client.wait_for(Connected)
        if plan.create is None and plan.errand is None:
            return roster
        chosen = await client.wait_for(CharacterSelected)
        return attrs.evolve(roster, characters=chosen.characters)


@contextlib.asynccontextmanager
async def open_client(server: Server, plan: Plan, runtime: Runtime | None) -> AsyncIterator[Client]:
    given = ServerAddress.parse(server)
    address = given.resolve() if given.is_numeric else await off_the_loop(given.resolve)
    async with contextlib.nullcontext(runtime) if runtime else Runtime() as running:
        await running._prepare(plan)
        client = running._launch(address, plan, given)
        try:
            yield client
        except Exception:
            await client._close()  # the block's own error matters more than a broken recording
            raise
        except BaseException:
            await client.close()
            raise
        await client.close()
