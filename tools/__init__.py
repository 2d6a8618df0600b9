"""Writes the files that follow from declarations elsewhere: `python -m tools.generate`."""
