"""What the character carries, wears, gains and loses."""
