"""Moved to base.statement."""

from .base.statement import quoted, spell_clusters

__all__ = ["quoted", "spell_clusters"]
