"""Text on its way to a terminal."""


def printable(text: str) -> str:
    """One line that cannot drive a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
