"""The allegiance: the monarch, the patron and the vassals."""
