"""Moving, wielding, giving and stacking items."""
