"""Yes-or-no arguments."""


def to_flag(value: object) -> bool:
    """Text is refused, since "false" and "no" would count as true."""
    if isinstance(value, str):
        raise TypeError(f"expected True or False, not the text {value[:40]!r}")
    return bool(value)
