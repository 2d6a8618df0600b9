"""Books and inscriptions."""
