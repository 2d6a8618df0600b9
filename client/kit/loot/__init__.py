"""VTank's loot profiles. `profile` is the place to start reading."""
