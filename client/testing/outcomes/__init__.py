"""Runs the verbs against the sandbox, and compares each outcome with what really happened.

The explorer's `actions` scenario and the state machine in `benchmarks/outcomes.py` both use it.
"""
