"""The flight recorder: what entered one client's actors, and in what order, and its replay."""
