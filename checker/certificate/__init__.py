"""Writing certificates. docs/certificates.md specifies the format."""

from checker.certificate.acceptance import checked
from checker.certificate.layout import Certificate
from checker.certificate.writer import Writer

__all__ = ["Certificate", "Writer", "checked"]
