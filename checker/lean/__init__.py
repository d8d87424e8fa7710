"""Export certificates as a Lean 4 project. Nothing here is trusted: Lean checks what it writes."""

from checker.lean.project import Exported, write_project

__all__ = ["Exported", "write_project"]
