from tests import checkout
from tests.net.messages.support import declared


def table_rows():
    """One row for each module and direction."""
    cells = {}
    for direction, cls in declared():
        area = cls.__module__.rpartition(".")[2]
        sender = "server" if direction == "s2c" else "client"
        code = cls.label.replace("0xF7B0/0x", "E ").replace("0xF7B1/0x", "A ").removeprefix("0x")
        cells.setdefault((area, sender), []).append(f"`{cls.__name__}` {code}")
    return [
        f"| {a} | {sender} | {', '.join(names)} |" for (a, sender), names in sorted(cells.items())
    ]


def test_the_table_lists_exactly_the_declared_messages():
    table = checkout.page("messages").partition("## Supported messages")[2]
    assert [line for line in table.splitlines() if line.startswith("| ")][1:] == table_rows()


def test_the_first_example_runs():
    example = checkout.samples("messages")[0]
    assert "assert" in example
    exec(example, {})
