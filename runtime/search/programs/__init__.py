"""Runs a plain pykka program with a greenlet for each thread, so that a search can order them."""
