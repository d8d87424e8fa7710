"""The steps of a written proof."""
