"""Secure trade with another player."""
