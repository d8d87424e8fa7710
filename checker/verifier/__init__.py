"""The trusted verifier. It imports the standard library and nothing else."""

from .base.document import Rejected, Unreadable
from .verdict import SizeVerdict, Verdict, verify_file, verify_text

__all__ = ["Rejected", "SizeVerdict", "Unreadable", "Verdict", "verify_file", "verify_text"]
