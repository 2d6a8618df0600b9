"""A practice server that speaks the real protocol."""
