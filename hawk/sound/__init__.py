"""Microphones and speakers, each kept open in a process of its own."""
