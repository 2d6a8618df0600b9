"""Pure rules: positions, stamps, geometry, placement and motion."""
