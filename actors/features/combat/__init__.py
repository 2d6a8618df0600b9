"""Stances, attacks, blows and deaths."""
