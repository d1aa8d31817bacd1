"""The record of a flight."""
