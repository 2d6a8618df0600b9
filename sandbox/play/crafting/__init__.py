"""Salvage, recipes, tinkering and the mana of items."""
