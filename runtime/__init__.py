"""Actors, mailboxes, timers, dispatchers and schedule search. Knows no game."""
