"""The Character actor: the state of the player, its actions, and the queues of its hosts."""
