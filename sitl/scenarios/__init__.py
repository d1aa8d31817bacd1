"""Shipped replay scenarios."""
