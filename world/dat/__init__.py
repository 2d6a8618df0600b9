"""Parsers for the game's DAT files, over any buffer."""
