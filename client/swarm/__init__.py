"""The load tester. A conductor polls worker processes, each of which runs a crowd of clients."""
