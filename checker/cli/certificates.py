"""The flag --certificate, which `audit` and `value` share."""

import argparse
from pathlib import Path

from checker.certificate import Certificate
from checker.certificate.layout import CertificateFile, Weaker
from checker.cli.common import add_force, complain


def add_certificate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--certificate", type=Path, metavar="PATH", help="write the certificate")
    add_force(parser)


def certificate_file(arguments: argparse.Namespace) -> CertificateFile | None:
    path = arguments.certificate
    return CertificateFile(path, force=arguments.force) if path else None


def write_certificate(file: CertificateFile, certificate: Certificate) -> list[str]:
    """The line that says so, if it was written. To keep a stronger one is no failure."""
    try:
        file.write(certificate.text())
    except Weaker as reason:
        complain(str(reason))
        return []
    return [f"Wrote {file.path}."]
