"""What is in the world, who knows of it, and how it is described to them."""
