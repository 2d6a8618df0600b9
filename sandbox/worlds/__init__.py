"""The places that the sandbox can serve: their land, and what stands on it."""
