"""Checks of this computer, each with its remedy."""
