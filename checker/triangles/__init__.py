"""The triangle inequality, checked exactly; the threshold graph; and the repair of a table."""
