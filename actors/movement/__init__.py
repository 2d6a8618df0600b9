"""The Movement actor, and the adapters between the wire and the rules in `world.motion`."""
