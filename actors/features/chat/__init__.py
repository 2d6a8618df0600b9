"""Speech, tells, channels, server commands and the server's own lines."""
