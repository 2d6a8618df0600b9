"""The chat rooms that a server can offer, and the marks that it adds to names."""

ROOMS = ("allegiance", "general", "trade", "lfg", "roleplay", "society", "olthoi")
OLTHOI_MARKS = "&^"


def plain_name(name: str) -> str:
    """ACE puts + before the name of a privileged character, and & or ^ after that of an Olthoi."""
    return name.strip().removeprefix("+").rstrip(OLTHOI_MARKS)


def is_meant(who: str | int, guid: int, name: str) -> bool:
    """Whether `who`, which is a name as it is typed or a GUID, stands for that player."""
    if isinstance(who, str):
        return plain_name(who).casefold() == plain_name(name).casefold()
    return who == guid
