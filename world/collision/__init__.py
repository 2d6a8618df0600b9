"""Rooms, walls and bodies, and the one sweep that moves a body among them. All of it is pure."""
