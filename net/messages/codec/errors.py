"""What can go wrong with a message, by whose fault it is."""


class MalformedMessage(ValueError):
    """The peer's bytes do not fit the layout that their opcode names."""


class UnencodableMessage(ValueError):
    """A value of ours does not fit its field."""


class UnreadableText(UnencodableMessage):
    """Text of ours that the server would garble."""
