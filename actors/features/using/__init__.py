"""Using things, and the server's questions."""
