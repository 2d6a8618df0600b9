"""What a client's actors run on: sockets, engines and DAT files, and their assembly."""
