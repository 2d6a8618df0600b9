"""The Publication actor: the only way in which the local player gets a controller."""
