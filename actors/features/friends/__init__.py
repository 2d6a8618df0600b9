"""The list of friends."""
