"""Chests and corpses."""
