from pathlib import Path

from tests.net.messages.support import declared

PAGE = Path(__file__).parents[3] / "docs" / "messages.md"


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
    table = PAGE.read_text(encoding="utf-8").partition("## Supported messages")[2]
    assert [line for line in table.splitlines() if line.startswith("| ")][1:] == table_rows()


def test_the_first_example_runs():
    example = PAGE.read_text(encoding="utf-8").partition("```python\n")[2].partition("```")[0]
    assert "assert" in example
    exec(example, {})
