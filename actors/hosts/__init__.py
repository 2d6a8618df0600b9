"""Hosts present a session. They borrow its state and own none of it."""
