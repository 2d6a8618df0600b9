"""The load tester. A coordinator polls worker processes, each of which runs a crowd of clients."""
