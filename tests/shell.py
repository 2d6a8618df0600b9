"""Reads a command that portalspace has printed for the user to paste."""

import os
import shlex


def words_of(command):
    """On Windows a backslash is part of a path, and escapes nothing."""
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
