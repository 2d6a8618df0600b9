"""What hosts are told, in the order in which the server's messages were handled."""
