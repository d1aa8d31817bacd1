"""Shipped settings."""
