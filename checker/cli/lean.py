"""corecheck lean CERT... -o DIR"""

import argparse
from pathlib import Path

from checker.cli.common import add_force, answer
from checker.lean import write_project
from checker.lean.theorems import MAX_WRITTEN_AGENTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "certificates", nargs="+", metavar="CERT", help="a certificate (.json) of a core value"
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="DIR", help="the Lake project's folder"
    )
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    folder, lines, claims = arguments.output, [], []
    for export in write_project(arguments.certificates, folder, arguments.force):
        statements = {theorem.name: theorem.statement for theorem in export.theorems}
        file = folder / export.file
        lines.append(f"wrote {file}: {', '.join(statements)}")
        if "written_out" not in statements:
            lines.append(
                f"  Past {MAX_WRITTEN_AGENTS} agents the instance is not written out, "
                "so the theorems say only that one exists."
            )
        claims.append(
            {"certificate": str(export.certificate), "file": str(file), "theorems": statements}
        )
    lines.append(f"Lean has checked nothing yet: run `lake build` in {folder}")
    answer(arguments, {"project": str(folder), "claims": claims}, "\n".join(lines))
    return 0
