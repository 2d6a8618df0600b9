"""The actors of one client."""
