"""Measures a model on free-form orders and traps, with no aircraft."""
