"""Writes the table of supported messages in docs/messages.md, from what the code declares."""

from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "messages.md"
_HEAD = "| Module | From | Read by | Messages |\n|---|---|---|---|\n"


def readers() -> dict[type, list[str]]:
    """For each message from the server, the actors and the features that take it."""
    from portalspace.actors.character.claims import FAMILIES
    from portalspace.actors.character.tracker import READERS
    from portalspace.actors.directory import intake
    from portalspace.actors.features import catalog
    from portalspace.actors.session.live import SESSION_MESSAGES
    from portalspace.net.messages import SERVER_MESSAGES, PingResponse

    catalog.load()
    takers = {
        "Session": SESSION_MESSAGES,
        "Directory": set().union(*intake.INBOUND.values()),
        "actions": {PingResponse, *(kind for family in FAMILIES for kind in family.messages)},
    }
    return {
        kind: [name for name, kinds in takers.items() if kind in kinds]
        + sorted({reader.__module__.split(".")[3] for reader in READERS.get(kind, ())})
        for kind in SERVER_MESSAGES.classes.values()
    }


def source() -> str:
    from portalspace.net.messages import CLIENT_MESSAGES

    cells: dict[tuple[str, str, str], list[str]] = {}
    sent = [(kind, "client", "") for kind in CLIENT_MESSAGES.classes.values()]
    read = [(kind, "server", ", ".join(names)) for kind, names in readers().items()]
    for kind, sender, names in (*sent, *read):
        code = kind.label.replace("0xF7B0/0x", "E ").replace("0xF7B1/0x", "A ").removeprefix("0x")
        row = kind.__module__.rpartition(".")[2], sender, names
        cells.setdefault(row, []).append(f"`{kind.__name__}` {code}")
    rows = (f"| {' | '.join(row)} | {', '.join(cells[row])} |\n" for row in sorted(cells))
    return PAGE.read_text(encoding="utf-8").partition("| Module |")[0] + _HEAD + "".join(rows)
