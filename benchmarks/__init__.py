"""Measurements of speed, accuracy and memory. docs/performance.md explains them."""
