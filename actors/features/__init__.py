"""One folder for each area of the game, with its state, events, readers and actions."""
