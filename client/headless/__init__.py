"""What `portalspace run` is made of: sessions that stay logged in with nobody watching."""
