"""Recordings and scenarios, flown against a simulator."""
