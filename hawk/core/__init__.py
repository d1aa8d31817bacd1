"""Data that every other part shares."""
