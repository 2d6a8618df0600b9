"""Walking, turning and jumping."""
