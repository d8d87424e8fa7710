"""corecheck report CERT... -o OUTPUT"""

import argparse

from checker.cli.common import answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificates", nargs="+", metavar="CERT", help="a certificate (.json)")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        help="FILE.html for the page, FILE.tex for an appendix, FILE.svg for the drawing alone, "
        "or a folder for a page of each certificate and an index",
    )


def run(arguments: argparse.Namespace) -> int:
    from checker.report import write_report  # here, so that --help works without the extra

    written = list(map(str, write_report(arguments.certificates, arguments.output)))
    document = {"valid": True, "written": written}
    answer(arguments, document, "\n".join(f"wrote {path}" for path in written))
    return 0
