"""VTank's routes: their waypoints, and reading, writing, playing and recording them."""
