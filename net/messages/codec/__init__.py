"""Turns a record's annotations into its reader and writer. Knows no particular message."""
