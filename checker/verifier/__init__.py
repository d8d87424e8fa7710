"""The trusted verifier. It imports the standard library and nothing else."""

from .base.document import Rejected, Unreadable
from .verdict import Verdict, verify_file, verify_text

__all__ = ["Rejected", "Unreadable", "Verdict", "verify_file", "verify_text"]
