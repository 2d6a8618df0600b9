"""The wire, without I/O: transport, message codecs and captures."""
