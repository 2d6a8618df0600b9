"""An embeddable, actor-model Asheron's Call client runtime."""
