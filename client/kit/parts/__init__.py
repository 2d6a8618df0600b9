"""The parts that an Arbiter runs. Each does one job for one character."""
