"""The Session actor: generations, the connection, inbound routes and the command gate."""
