"""From the first datagram to the character list, and from there into the world."""
