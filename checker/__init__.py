"""Exact, certified core stability for max-loss clustering."""
