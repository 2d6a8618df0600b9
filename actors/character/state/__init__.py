"""What the server has said about the character, as immutable values."""
