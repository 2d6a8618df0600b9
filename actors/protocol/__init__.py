"""The messages between a client's actors, one module to a conversation."""
