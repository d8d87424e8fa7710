"""Whether any instance of a given size has an empty core."""
