"""The fellowship."""
