"""From approved steps to packets, and from packets to what Hawk knows."""
