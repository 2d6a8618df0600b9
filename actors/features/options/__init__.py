"""The options that the server keeps for a character."""
