"""The named values that the server keeps for each object."""
