"""Fuzzing targets.

Each has `seeds()`, and `check(data)`, which raises only at a fault. One that knows how to add to
an input has `mutate(data, random)`.
"""

TARGETS = ("datagram", "capture", "message", "request", "dat", "schedule", "journal")
