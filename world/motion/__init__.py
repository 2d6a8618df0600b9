"""How bodies move. `space.Space` is the way in; the other modules are its parts."""
