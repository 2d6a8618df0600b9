"""Text on its way to a terminal."""

LONGEST_ERROR = 500
"""Characters of an error that a command shows, however much input the error quotes."""


def printable(text: str) -> str:
    """One line that cannot drive a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def shortened(text: str, length: int) -> str:
    """Cuts out the middle, since an error names its subject first and its cause last."""
    half = (length - 3) // 2
    return text if len(text) <= length else f"{text[:half]}...{text[-half:]}"
