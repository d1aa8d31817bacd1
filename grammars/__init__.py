"""What a pilot can say, as data."""
