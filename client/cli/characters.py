"""`portalspace characters`"""

import click

from portalspace.api.connecting import list_characters
from portalspace.api.scripts import find_password
from portalspace.cli.common import json_option, run_until_stopped
from portalspace.cli.output import print_json, print_table, say
from portalspace.hosting.addresses import ServerAddress


@click.command(epilog="Example: portalspace characters --server 127.0.0.1:9000 --account me")
@click.option("--server", required=True, metavar="HOST:PORT")
@click.option("--account", required=True)
@click.option("--create", metavar="NAME", help="Create this character if the account lacks it.")
@json_option
def characters(server: str, account: str, create: str | None, as_json: bool) -> None:
    """List or create an account's characters, without entering the world.

    The password comes from PORTALSPACE_PASSWORD, or is asked for.
    """
    address, password = ServerAddress.parse(server), find_password(account)

    async def main() -> None:
        roster = await list_characters(address, account=account, password=password, create=create)
        entries = list(enumerate(roster.characters))
        if as_json:
            rows = [
                {"index": i, "guid": c.guid, "name": c.name, "delete_seconds": c.delete_seconds}
                for i, c in entries
            ]
            print_json({"account": roster.account, "slots": roster.slots, "characters": rows})
            return
        say(f"{roster.account} uses {len(entries)} of {roster.slots} character slots.")
        if entries:
            print_table(
                ("Index", "Name", "GUID", ""),
                (
                    (i, c.name, f"0x{c.guid:08X}", "being deleted" if c.delete_seconds else "")
                    for i, c in entries
                ),
            )

    if not run_until_stopped(main):
        raise click.Abort
