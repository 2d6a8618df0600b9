"""The game's DAT files, over any buffer: one reader and one writer for each kind of record."""
