"""Portals, recalls and the surroundings."""
