"""Looking closely at objects."""
